// With 1x1 filters that visit each pixel once, a layer is a matrix product of its arrays as they lie. On Hopper the
// dense kernels do less for each step, multicast, and read unaligned pixels with no copy.
#pragma once

#include <optional>

#include "conv2d/route.hpp"
#include "gemm/problem.hpp"

namespace wg::kernels::convolutions {

struct Product {
  gemms::Problem problem;
  hopper::Plan plan;  // needs no workspace, so that the result cannot depend on how much the caller brought
  bool shifts = false;
};

// The layer as such a product, if it is one and that is expected to beat `route`.
[[nodiscard]] std::optional<Product> choose_product(const Problem& problem, const Route& route, const Gpu& gpu);

void run_product(const Product& product, cudaStream_t stream);

}  // namespace wg::kernels::convolutions
