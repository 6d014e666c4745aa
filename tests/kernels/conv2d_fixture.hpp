// Layers of small integers, so that every order of summing gives the reference's bits.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <warpgauge/kernels/conv2d_reference.hpp>

#include "conv2d/route.hpp"
#include "conv2d_shapes.hpp"
#include "gpu_test.hpp"

namespace wg::kernels::convolutions {

using Bits = std::uint16_t;
inline constexpr Path paths[] = {Path::best, Path::portable};

enum class Residual : std::uint8_t { none, apart, in_place };

struct Spec {
  Conv2dShape shape;
  bool bias = false;
  Residual residual = Residual::none;
  std::int64_t misalignment = 0;  // of every array, in elements
};

inline std::size_t size_of(std::int64_t count) { return static_cast<std::size_t>(count); }

class Conv2d : public GpuTest {
 protected:
  template <class T>
  struct Layer {
    Conv2dShape shape;
    Conv2dArrays<T> arrays;
    Workspace workspace;
    const T* first_output;  // what the output holds before a call
    std::vector<Bits> right;
  };

  // `unit` scales the integers from -3 to 3.
  template <class T>
  T* random_array(std::int64_t count, std::int64_t misalignment, float unit = 1) {
    T choices[8];
    for (int i = 0; i < 8; ++i) choices[i] = T(unit * static_cast<float>(i % 7 - 3));
    std::vector<T> values(size_of(misalignment + count), T(std::numeric_limits<float>::quiet_NaN()));
    for (T *value = values.data() + misalignment, *end = value + count; value != end; ++value) {
      state_ = state_ * 6364136223846793005 + 1;
      *value = choices[state_ >> 61];
    }
    return upload(values) + misalignment;
  }

  template <class T>
  Layer<T> make_layer(const Spec& spec, float unit = 1) {
    const auto& [shape, bias, residual, misalignment] = spec;
    const auto array = [&](std::int64_t count) { return random_array<T>(count, spec.misalignment, unit); };
    const std::int64_t outputs = shape.output_pixels() * shape.out_channels;
    Layer<T> layer{.shape = shape, .first_output = array(outputs)};
    Conv2dArrays<T>& arrays = layer.arrays;
    arrays = {.input = array(shape.input_pixels() * shape.in_channels),
              .filters = array(shape.out_channels * shape.taps() * shape.in_channels),
              .output = allocate<T>(size_of(misalignment + outputs)) + misalignment,
              .bias = bias ? array(shape.out_channels) : nullptr,
              .residual = residual == Residual::none ? nullptr : layer.first_output};
    reference_conv2d(shape, arrays, nullptr);
    layer.right = bits_of(arrays.output, outputs);
    if (residual == Residual::in_place) arrays.residual = arrays.output;
    const std::size_t bytes = conv2d_workspace_bytes(shape, arrays.input, arrays.filters);
    layer.workspace = {allocate<std::byte>(bytes), bytes};
    return layer;
  }

  static std::vector<Bits> bits_of(const void* values, std::int64_t count) {
    return download(static_cast<const Bits*>(values), size_of(count));
  }

  // The workspace starts as NaN.
  template <class T, class Run>
  static std::vector<Bits> output_after(const Layer<T>& layer, Run run) {
    check_cuda(cudaMemset(layer.workspace.data, 0xFF, layer.workspace.bytes), "poisoning");
    check_cuda(cudaMemcpy(layer.arrays.output, layer.first_output, 2 * layer.right.size(), cudaMemcpyDefault),
               "resetting");
    run();
    return bits_of(layer.arrays.output, std::ssize(layer.right));
  }

  template <class T, class Run>
  static testing::AssertionResult is_right_after(const Layer<T>& layer, Run run) {
    const std::vector<Bits> found = output_after(layer, run);
    if (found == layer.right) return testing::AssertionSuccess();
    const auto value = [](Bits bits) { return static_cast<float>(std::bit_cast<T>(bits)); };
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] == layer.right[i] || value(found[i]) == value(layer.right[i])) continue;
      if (std::isnan(value(found[i])) && std::isnan(value(layer.right[i]))) continue;
      return testing::AssertionFailure() << layer.shape << ": element " << i << " is " << value(found[i]) << ", not "
                                         << value(layer.right[i]);
    }
    return testing::AssertionSuccess();
  }

  template <class T>
  static void expect_right(const Layer<T>& layer) {
    for (const Path path : paths) {
      EXPECT_TRUE(is_right_after(layer, [&] { conv2d(layer.shape, layer.arrays, {nullptr, layer.workspace, path}); }))
          << (path == Path::best ? "best path" : "portable path");
    }
  }

  void expect_right_on_random_layers(std::uint64_t seed, int count) {
    RandomConvolutions random(seed);
    for (int i = 0; i < count; ++i) {
      const Spec spec{random.next(), random.pick({0, 1}) == 1, static_cast<Residual>(random.pick({0, 0, 1, 2})),
                      random.pick({0, 0, 0, 0, 1, 2, 8})};
      i % 2 == 0 ? expect_right(make_layer<__half>(spec)) : expect_right(make_layer<__nv_bfloat16>(spec));
    }
  }

  static std::vector<Route> all_routes(const Conv2dShape& shape) {
    std::vector<Route> all = routes({shape}, current_gpu(Path::best));
    std::ranges::copy(routes({shape}, current_gpu(Path::portable)), std::back_inserter(all));
    return all;
  }

  void expect_right_on_all_routes(const Spec& spec) { expect_right_on_routes<__half>(spec, all_routes(spec.shape)); }

  template <class T>
  void expect_right_on_routes(const Spec& spec, const std::vector<Route>& chosen) {
    auto layer = make_layer<T>(spec);
    const auto& [input, filters, output, bias, residual] = layer.arrays;
    const Problem problem = describe(spec.shape, {input, filters, output, bias, residual},
                                     std::is_same_v<T, __half> ? gemms::Element::f16 : gemms::Element::bf16);
    layer.workspace.bytes = 0;
    for (const Route& route : chosen) {
      layer.workspace.bytes = std::max(layer.workspace.bytes, route.workspace_bytes(spec.shape));
    }
    layer.workspace.data = allocate<std::byte>(layer.workspace.bytes);
    ASSERT_FALSE(chosen.empty());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      ASSERT_TRUE(is_right_after(layer, [&] { run_route(problem, chosen[i], {nullptr, layer.workspace}); }))
          << "route " << i;
    }
  }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace wg::kernels::convolutions
