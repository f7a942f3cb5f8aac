// Finds the order of a long array of tuples that are wider than 64 bits, by sorting words of their
// bits with the sample sort:
//
//   measure the numbers -> sort by the leading word -> break the ties -> sort by each word
//
// Tuples of ids often fit one word, and in most others the leading word leaves only short runs of
// ties. The last step is for the rest: a stable sort by each word, from the last to the leading
// one. Only the device knows whether it is needed, and for how many words, so it lies behind a
// gate.
//
// Every step keeps equal keys in the order in which it finds them, so the result is stable.
#pragma once

#include <ordo/detail/kernels/gate.hpp>
#include <ordo/detail/kernels/sample_sort/sort.hpp>
#include <ordo/detail/kernels/words/measure.hpp>
#include <ordo/detail/kernels/words/ties.hpp>

namespace ordo::ORDO_DETAIL {

// Leaves the order in memory.order.
template <class Device, class Ordering>
void sort_by_words(const Device& device, const Ordering& ordering, const WordSortShape& shape,
                   const WordSortMemory& memory) {
  const KeyWords<Ordering> keys{ordering, memory.packing};
  auto* const order = reinterpret_cast<uint32_t*>(memory.order.data);
  auto* const words = reinterpret_cast<uint64_t*>(memory.words.data);
  const FlatItems items{1, shape.length, false};
  const Job job{
      1, shape.length, {memory.words, {}}, {memory.words, {}, memory.order, {}, memory.order}};
  const auto pack_and_sort = [&](int sort) {
    const GatedDevice<Device> gated{device, {&memory.packing->sorts, sort}};
    gated.launch("ordo::words::pack", items.launch(),
                 PackWordKernel<Ordering>{items, keys, order, words, sort});
    sample_sort<Values<uint32_t>>(gated, job, IntegerCodec<uint64_t>(false, false), shape.sort,
                                  memory.of_sort);
  };

  device.launch("ordo::words::measure", {shape.measuring_teams, usual_team_size, spread_scratch},
                MeasureKernel<Ordering>{keys, shape.length, shape.measuring_teams, memory.spreads});
  device.launch(
      "ordo::words::lay_out", {1, usual_team_size, spread_scratch},
      LayOutFieldsKernel{memory.spreads, shape.fields, shape.measuring_teams, memory.packing});
  pack_and_sort(0);
  device.launch("ordo::words::ties", {shape.tie_teams, usual_team_size, tie_scratch(shape.words)},
                TiesKernel<Ordering>{keys, shape.length, shape.tie_teams, words, order});
  for (int sort = 1; sort <= shape.words; ++sort) pack_and_sort(sort);
}

}  // namespace ordo::ORDO_DETAIL
