// Tells another choice of registers from another computation.
#pragma once

#include "sass/listing.hpp"

namespace wg::sass {

/// "IADD3 R, R, 0x4, RZ" for "IADD3 R1, R2.reuse, 0x4, RZ".
std::string without_registers(std::string_view instruction);
/// The same, with the target of a jump left out too.
std::string outline_of(std::string_view instruction);

/// Whether both run the same instructions on the same values. Each value may have its own new register.
bool differ_only_in_registers(const Instructions& old, const Instructions& now);

}  // namespace wg::sass
