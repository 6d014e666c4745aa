#pragma once

#include <warpgauge/case.hpp>

#ifdef __NVCC__
#pragma nv_diag_suppress 445  // raised by any `[]<class T>(Case&)`, over a conversion that is never used
#endif

namespace wg {

/// The values 2^first, 2^(first + step), ... up to 2^last.
struct PowersOfTwo {
  int first, last, step;
};
constexpr PowersOfTwo pow2(int first, int last, int step = 1) { return {first, last, step}; }

/// What `setup` returns. Keeping it in a constant at namespace scope registers the benchmark before main() runs.
struct Registration {
  /// Not trivial, so that the constant draws no warning for being unused.
  ~Registration();  // NOLINT(performance-trivially-destructible)
};

namespace detail {

struct Definition;
Definition& define(std::string_view name);
void add_axis(Definition& definition, std::string_view name, bool of_types);
void add_value(Definition& definition, std::int64_t value);  // to the last axis
void add_value(Definition& definition, double value);
void add_value(Definition& definition, float value);
void add_value(Definition& definition, std::string_view value);
void add_values(Definition& definition, PowersOfTwo values);
void set_on_host(Definition& definition);
void set_setup(Definition& definition, Function<Case&> setup);
/// Which of its types the `position`th type axis has in this case.
std::size_t chosen_type(const Definition& definition, std::size_t position, const Case& current);

template <class... Types>
struct TypeList {};

template <class F, class... Chosen>
void call_with_types(F& setup, Case& current, const Definition& /*definition*/, TypeList<Chosen...> /*chosen*/) {
  if constexpr (sizeof...(Chosen) == 0) {
    setup(current);
  } else {
    setup.template operator()<Chosen...>(current);
  }
}

template <class F, class... Chosen, class... Offered, class... Rest>
void call_with_types(F& setup, Case& current, const Definition& definition, TypeList<Chosen...> /*chosen*/,
                     TypeList<Offered...> /*next*/, Rest... rest) {
  const std::size_t wanted = chosen_type(definition, sizeof...(Chosen), current);
  std::size_t index = 0;
  ((index++ == wanted ? call_with_types(setup, current, definition, TypeList<Chosen..., Offered>{}, rest...) : void()),
   ...);
}

}  // namespace detail

/// Describes a benchmark. It has a case for each combination of its axes' values; the last axis varies fastest.
template <class... TypeAxes>
class Benchmark {
 public:
  explicit Benchmark(detail::Definition& definition) : definition_(&definition) {}

  /// An axis of integers, of floating-point numbers or of strings.
  template <class T, std::size_t Count>
  Benchmark axis(std::string_view name, const T (&values)[Count]) const {
    return axis(name, std::span<const T>(values));
  }
  template <class Values>
    requires requires(const Values& values) { values.size(); }
  Benchmark axis(std::string_view name, const Values& values) const {
    using T = typename Values::value_type;
    using Given = std::conditional_t<std::is_integral_v<T>, std::int64_t, const T&>;
    detail::add_axis(*definition_, name, false);
    for (const T& value : values) detail::add_value(*definition_, static_cast<Given>(value));
    return *this;
  }
  Benchmark axis(std::string_view name, PowersOfTwo values) const {
    detail::add_axis(*definition_, name, false);
    detail::add_values(*definition_, values);
    return *this;
  }

  /// An axis of types. The set-up function takes one template parameter for each such axis.
  template <class... Types>
  Benchmark<TypeAxes..., detail::TypeList<Types...>> types(std::string_view name) const {
    detail::add_axis(*definition_, name, true);
    (detail::add_value(*definition_, type_name<Types>()), ...);
    return Benchmark<TypeAxes..., detail::TypeList<Types...>>(*definition_);
  }

  /// Measures CPU code: buffers are in host memory, and no GPU is needed.
  Benchmark on_host() const {
    detail::set_on_host(*definition_);
    return *this;
  }

  /// `function(Case&)` allocates buffers and hands back launchers.
  template <class F>
  Registration setup(F function) const {
    auto typed = [function, definition = definition_](Case& current) mutable {
      detail::call_with_types(function, current, *definition, detail::TypeList<>{}, TypeAxes{}...);
    };
    detail::set_setup(*definition_, detail::Function<Case&>(std::move(typed)));
    return {};
  }

 private:
  detail::Definition* definition_;
};

inline Benchmark<> benchmark(std::string_view name) { return Benchmark<>(detail::define(name)); }

}  // namespace wg
