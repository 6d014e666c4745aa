#pragma once

namespace wg::worker {

/// If a driver started this process, answers its orders until it hangs up, and returns true. A fatal error ends the
/// process.
bool serve_if_asked();

}  // namespace wg::worker
