// What the page needs of every case at once. page/script/data.js reads it.
#pragma once

#include "html/contents.hpp"
#include "support/json_writer.hpp"

namespace wg::html {

/// `source` gains a nameless device if it has none, and the peaks that `contents.peak_run` adds.
void write_overview(json::Writer& out, Source& source, const Contents& contents, const Options& options);

}  // namespace wg::html
