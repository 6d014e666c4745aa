#pragma once

namespace wg::worker {

/// If a driver started this process, answers its orders until it hangs up, and ends the process. Otherwise returns.
void serve_if_asked();

}  // namespace wg::worker
