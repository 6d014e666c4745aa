// Which thread reads which bytes.
//
// The image is a grid of units: aligned vectors, or pixels. Unit u goes to reader u % readers, so a reader's cursor
// moves by a fixed number of rows and columns and never divides. With vectors, the few samples before and after each
// row's units are its edges.
#pragma once

#include <cstdint>
#include <warpgauge/kernels/histogram_request.hpp>
#include <warpgauge/kernels/host_device.hpp>

#include "histogram/geometry.hpp"
#include "histogram/plan.hpp"

namespace wg::kernels::histograms {

struct Walk {
  std::uintptr_t start = 0;  // address of the first sample
  std::uint64_t row_bytes = 0;
  std::uint32_t columns = 0;  // units in a row; endless_row if there is only one row
  std::uint32_t unit_bytes = 0;
  std::uint32_t channels = 1;          // in a pixel
  std::uint32_t threads_per_unit = 1;  // the active channels of a pixel, or 1 for a vector
  std::uint64_t channel_cycle = 0;     // byte i holds i % channels

  std::uint32_t workers = 0;  // threads of each block that read
  std::uint32_t readers = 0;
  std::uint32_t full_steps = 0;      // units that every reader gets
  std::uint32_t longer_readers = 0;  // the first so many get one more
  std::uint32_t last_step = 0;       // of any reader
  std::uint32_t step_columns = 0;
  std::uint64_t step_bytes = 0;

  std::uint64_t edges = 0;
  std::uint32_t edges_per_row = 0;
  std::uint64_t vector_bytes_per_row = 0;
};

inline constexpr std::uint32_t endless_row = UINT32_MAX;

[[nodiscard]] bool is_contiguous(const HistogramRequest& request);
[[nodiscard]] Walk make_walk(const HistogramRequest& request, const Plan& plan);

WG_HOST_DEVICE inline std::uint32_t bytes_to_alignment(std::uintptr_t address) {
  return static_cast<std::uint32_t>(-address % vector_bytes);
}

// One reader's place in the walk.
class Cursor {
 public:
  // `offset` is where in a pixel the reader's channel lies, in bytes.
  WG_HOST_DEVICE Cursor(const Walk& walk, std::uint32_t reader, std::uint32_t offset)
      : row_(walk.start + offset),
        column_(reader),
        steps_left_(reader < walk.readers ? walk.full_steps + (reader < walk.longer_readers ? 1 : 0) : 0) {
    if (column_ >= walk.columns) {
      row_ += column_ / walk.columns * walk.row_bytes;
      column_ %= walk.columns;
    }
  }

  [[nodiscard]] WG_HOST_DEVICE std::uint32_t steps_left() const { return steps_left_; }

  [[nodiscard]] WG_HOST_DEVICE std::uintptr_t scalar(const Walk& walk) const {
    return row_ + std::uint64_t{column_} * walk.unit_bytes;
  }

  [[nodiscard]] WG_HOST_DEVICE std::uintptr_t vector() const {
    return row_ + bytes_to_alignment(row_) + std::uint64_t{column_} * vector_bytes;
  }

  // For 8-bit samples: a number below 4 that is congruent to the channel of the vector's first byte.
  [[nodiscard]] WG_HOST_DEVICE std::uint32_t byte_phase(const Walk& walk) const {
    const std::uint32_t head = bytes_to_alignment(row_);
    return walk.channels == 3 ? (head + column_) % 3 : head % 4;
  }

  WG_HOST_DEVICE void advance(const Walk& walk) {
    --steps_left_;
    row_ += walk.step_bytes;
    column_ += walk.step_columns;
    if (column_ >= walk.columns) {
      row_ += walk.row_bytes;
      column_ -= walk.columns;
    }
  }

  WG_HOST_DEVICE void advance_in_endless_row(const Walk& walk, std::uint32_t steps) {
    steps_left_ -= steps;
    row_ += steps * walk.step_bytes;
  }

 private:
  std::uintptr_t row_;
  std::uint32_t column_;
  std::uint32_t steps_left_;
};

struct Edge {
  std::uintptr_t row;
  std::uint64_t offset;  // bytes into the row
};

WG_HOST_DEVICE inline Edge locate_edge(const Walk& walk, std::uint64_t edge, std::uint32_t sample_bytes) {
  const std::uint64_t row_index = edge / walk.edges_per_row;
  const std::uintptr_t row = walk.start + row_index * walk.row_bytes;
  const std::uint64_t offset = (edge - row_index * walk.edges_per_row) * sample_bytes;
  return {.row = row, .offset = offset < bytes_to_alignment(row) ? offset : offset + walk.vector_bytes_per_row};
}

}  // namespace wg::kernels::histograms
