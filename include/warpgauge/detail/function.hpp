#pragma once

#include <utility>

namespace wg::detail {

/// Owns a value of any type.
class Box {
 public:
  Box() = default;
  template <class T>
  explicit Box(T* value)
      : value_(static_cast<void*>(value)), destroy_([](void* held) { delete static_cast<T*>(held); }) {}
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)), destroy_(other.destroy_) {}
  Box& operator=(Box&& other) noexcept {
    std::swap(value_, other.value_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Box() {
    if (value_ != nullptr) destroy_(value_);
  }

  void* get() const { return value_; }

 private:
  void* value_ = nullptr;
  void (*destroy_)(void*) = nullptr;
};

/// A move-only std::function<void(Args...)> that is quick to compile.
template <class... Args>
class Function {
 public:
  Function() = default;
  template <class F>
  explicit Function(F function)
      : box_(new F(std::move(function))),
        call_([](void* held, Args... arguments) { (*static_cast<F*>(held))(arguments...); }) {}

  explicit operator bool() const { return box_.get() != nullptr; }
  void operator()(Args... arguments) const { call_(box_.get(), arguments...); }

 private:
  Box box_;
  void (*call_)(void*, Args...) = nullptr;
};

}  // namespace wg::detail
