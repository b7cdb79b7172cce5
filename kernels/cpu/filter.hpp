// What both kinds of network need around the inner loops: the choice among them, and memory.
#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include <boost/align/aligned_allocator.hpp>

#include <span>
#include <vector>

#include "kernels/cpu/network_loops.hpp"

namespace hayago::cpu {

template <class Value>
using Aligned = std::vector<Value, boost::alignment::aligned_allocator<Value, 64>>;

// Makes room for so many values.
template <class Value>
Value* room(Aligned<Value>& values, std::size_t count) {
  if (values.size() < count) values.resize(count);
  return values.data();
}

constexpr std::ptrdiff_t row_width(std::ptrdiff_t channels) {
  return (channels + kPanelOutputs - 1) / kPanelOutputs * kPanelOutputs;
}

// Those that this processor can run, with the fastest last.
std::vector<const NetworkLoops*> usable_loops();

// Tiny weights give denormal floats, on which some processors take a hundred times as long.
class FlushedDenormals {
#ifdef __SSE2__
 public:
  FlushedDenormals() { _mm_setcsr(before_ | kFlushInputsAndResults); }
  FlushedDenormals(const FlushedDenormals&) = delete;
  ~FlushedDenormals() { _mm_setcsr(before_); }

 private:
  static constexpr unsigned kFlushInputsAndResults = 0x8040;
  unsigned before_ = _mm_getcsr();
#endif
};

// One thread's.
struct FilterScratch {
  Aligned<Pair> pairs;
  Aligned<float> scales;
  Aligned<float> values;
};

// A convolution's weights as one instruction set multiplies them, for any number of threads to share.
class Filter {
 public:
  // The weights are [output][tap][input], and both counts are whole rows.
  Filter(std::span<const float> weights, int side, int tile_side, std::ptrdiff_t inputs,
         const NetworkLoops& loops);
  Filter(Filter&&) = default;

  // Fills in the task's filter and its room.
  void apply(ConvolveTask task, FilterScratch& scratch) const;

 private:
  const NetworkLoops& loops_;
  int tile_side_;
  Aligned<Pair> pairs_;
  Aligned<float> scales_;
  PackedFilter packed_;
};

}  // namespace hayago::cpu
