// Sorts one long row of ids if they are nearly sorted, as the cells of particles are after a step
// of time. It reads them twice and writes them once, and finds out on the device whether it
// applies.
//
// The row is cut into tiles, and each tile gets a bucket of the output. Most of a tile's ids are
// sorted among themselves and belong to its own bucket. These are its natives, and the others are
// strays.
//
//   survey        takes a splitter at each boundary between tiles, and looks for disorder
//   find strays   marks each tile's strays, and appends each to the inbox of its bucket
//   scan          finds where the buckets start
//   merge strays  merges each tile's natives with its inbox, and writes the bucket
//
// Several buckets may have splitters that enclose an id. It goes to the one nearest to its tile, so
// equal ids reach buckets in the order of their positions. Within a bucket the positions break
// ties, and so the sort is stable.
//
// The attempt fails on disorder, or if a bucket or an inbox overflows. That is known before the
// last kernel, which alone writes the caller's arrays.
#pragma once

#include <ordo/detail/kernels/nearly_sorted/find_strays.hpp>
#include <ordo/detail/kernels/nearly_sorted/merge_strays.hpp>
#include <ordo/detail/kernels/nearly_sorted/scan.hpp>
#include <ordo/detail/kernels/nearly_sorted/survey.hpp>

namespace ordo::ORDO_DETAIL {

// Returns the word of device memory that will hold the number of keys left to sort: all or none.
// The caller must queue a sort of that many.
template <class Payload, class Device, class Codec>
const uint32_t* sort_if_nearly_sorted(const Device& device, const Job& job, const Codec& codec,
                                      NearlySortedMemory memory) {
  // The last kernel must not read an array that it writes, so those are copied.
  const Strided& keys = job.source.keys;
  const Strided& values = job.sink.original_values;
  if (keys.data != job.sink.keys.data) memory.saved_keys = {};
  if (values.data != job.sink.values.data) memory.saved_values = {};
  Sink sink = job.sink;
  if (memory.saved_values.exists()) sink.original_values = memory.saved_values;

  using Survey = SurveyKernel<Codec>;
  device.launch("ordo::nearly_sorted::survey",
                {memory.survey_teams(), Survey::most_threads, sizeof(typename Survey::Scratch)},
                Survey{keys, {codec}, memory});
  device.launch("ordo::nearly_sorted::find_strays",
                {memory.tiles, id_tile_blocks, sizeof(FindStraysScratch)},
                FindStraysKernel<Codec, Payload>{keys, values, {codec}, memory});
  device.launch("ordo::nearly_sorted::scan",
                {1, ScanBucketsKernel::most_threads, sizeof(ScanBucketsKernel::Scratch)},
                ScanBucketsKernel{memory});
  device.launch("ordo::nearly_sorted::merge_strays",
                {memory.tiles, id_bucket_blocks, sizeof(MergeStraysScratch)},
                MergeStraysKernel<Codec, Payload>{
                    memory.saved_keys.exists() ? memory.saved_keys : keys, sink, {codec}, memory});
  return memory.unsorted;
}

}  // namespace ordo::ORDO_DETAIL
