#include "arrays.hpp"

#include <algorithm>

#include "callbacks.hpp"
#include "support/text.hpp"
#include "worker/buffers.hpp"

namespace wg::python {
namespace {

using Code = nb::dlpack::dtype_code;

/// Whether the elements fill one block, in any order of the dimensions.
bool is_one_block(const Array& array) {
  std::vector<std::pair<std::int64_t, std::size_t>> dimensions;
  for (std::size_t i = 0; i < array.ndim(); ++i) {
    if (array.shape(i) > 1) dimensions.emplace_back(array.stride(i), array.shape(i));
  }
  std::ranges::sort(dimensions);
  std::int64_t block = 1;
  for (const auto& [stride, length] : dimensions) {
    if (stride != std::exchange(block, block * static_cast<std::int64_t>(length))) return array.size() == 0;
  }
  return true;
}

template <class AnyArray>
std::string shape_of(const AnyArray& array) {
  std::string shape;
  for (std::size_t i = 0; i < array.ndim(); ++i) shape += text::format("{}{}", i > 0 ? ", " : "", array.shape(i));
  return "(" + shape + ")";
}

}  // namespace

Element element_of(nb::dlpack::dtype type) {
  constexpr std::pair<Code, int> types[] = {
      {Code::UInt, 8},  {Code::Int, 8},  {Code::UInt, 16},  {Code::Int, 16},    {Code::UInt, 32},  {Code::Int, 32},
      {Code::UInt, 64}, {Code::Int, 64}, {Code::Float, 16}, {Code::Bfloat, 16}, {Code::Float, 32}, {Code::Float, 64}};
  const bool complex = static_cast<Code>(type.code) == Code::Complex;  // pairs of floating-point numbers
  const std::pair wanted(complex ? Code::Float : static_cast<Code>(type.code),
                         complex ? type.bits / 2 : int{type.bits});
  return static_cast<Element>(std::ranges::find(types, wanted) - std::begin(types));  // in the order of Element
}

bool lies_on(const gpu::Platform& platform, const Array& array) {
  if (platform.timer() == results::Timer::host) return array.device_type() == nb::device::cpu::value;
  return array.device_type() == nb::device::cuda_managed::value ||
         (array.device_type() == nb::device::cuda::value && array.device_id() == gpu::current_device());
}

detail::Storage& adopt(detail::Setup& setup, detail::Role role, Array array) {
  if (!lies_on(setup.platform, array)) {
    const bool on_host = setup.platform.timer() == results::Timer::host;
    throw std::invalid_argument(on_host ? "a host benchmark's arrays must be in host memory"
                                        : "the array is not on the GPU that is being measured");
  }
  if (!is_one_block(array)) throw std::invalid_argument("the array has gaps; declare the array that it is a view of");
  detail::Storage& storage =
      setup.add_buffer(role, element_of(array.dtype()), array.nbytes(), const_cast<void*>(array.data()));
  if (static_cast<Code>(array.dtype().code) == Code::Bool) storage.distribution = uniform(0, 2);
  setup.arena.hold(storage.bytes, shared(std::move(array)));
  return storage;
}

void copy_values(const DenseArray& values, const detail::Storage& storage, void* to) {
  const Element element = element_of(values.dtype());
  if ((element == Element::other ? Element::u8 : element) != storage.element || values.nbytes() != storage.bytes) {
    throw std::invalid_argument(text::format("the expected values differ from {} in type or size", storage.name));
  }
  storage.platform->finish();
  storage.platform->copy(to, values.data(), storage.bytes);
  storage.platform->finish();
}

bool require_close(gpu::Platform& platform, const DenseArray& actual, const DenseArray& expected,
                   std::optional<Tolerance> tolerance, double& scale) {
  if (shape_of(actual) != shape_of(expected)) {
    throw std::runtime_error(
        text::format("it returned the shape {}, and the reference {}", shape_of(actual), shape_of(expected)));
  }
  const bool reachable = lies_on(platform, Array(actual)) && lies_on(platform, Array(expected));
  if (!reachable || actual.dtype() != expected.dtype() || actual.data() == expected.data()) return false;

  const Element element = element_of(actual.dtype());
  const detail::Storage result{.platform = &platform,
                               .name = "its result",
                               .element = element == Element::other ? Element::u8 : element,
                               .bytes = actual.nbytes(),
                               .data = const_cast<void*>(actual.data()),
                               .tolerance = tolerance.value_or(detail::default_tolerance(element))};
  constexpr std::uint8_t no_poison = 0xA5;
  platform.finish();
  scale = std::max(scale, worker::mean_magnitude(result, expected.data(), no_poison));
  const gpu::Tally tally = worker::mismatches(result, result.data, expected.data(), scale, no_poison);
  if (tally.count > 0) throw worker::wrong(result, result.data, expected.data(), tally, "the reference");
  return true;
}

}  // namespace wg::python
