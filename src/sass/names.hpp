#pragma once

#include <string>
#include <string_view>

namespace wg::sass {

/// A mangled name as the source spells it, without what varies from build to build: nvcc's hashes of the file's path,
/// and the versions and architectures in CUB's and Thrust's namespaces.
std::string stable_name(std::string_view mangled);

/// "ns::scan" for "ns::scan<int, Tuning<256>>(int*)".
std::string base_name(std::string_view name);

}  // namespace wg::sass
