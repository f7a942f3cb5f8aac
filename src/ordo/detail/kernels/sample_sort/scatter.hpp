// The last kernel of a plain partition pass (partition.hpp), which moves each key to its bucket. A
// team groups a tile by bucket in scratch, reserves room in each bucket with one global atomic, and
// writes each group contiguously. No team waits for another.
//
// The order within a bucket depends on the order of the atomics. Keys with a payload therefore take
// their positions along, and the base case breaks ties by them.
#pragma once

#include <ordo/detail/kernels/sample_sort/bucket_counters.hpp>
#include <ordo/detail/kernels/sample_sort/partition.hpp>

namespace ordo::ORDO_DETAIL {

template <class Codec>
struct ScatterKernel {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  // A key in scratch. The code field holds the key's raw bits. The position field names its bucket
  // in the high 16 bits, and in the low 16 its place in the tile as it was read.
  using Staged = EntryOf<Code, true>;
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = sizeof(Code) == 4 ? 4 : 3;

  PartitionPass<Codec> pass;
  Source destination;
  ScatterScratch layout;
  uint32_t kept;  // buckets that start at this column or later need not be written

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const PassShare mine = pass.share(team.index());
    const auto columns = pass.columns(mine);
    if (columns.begin == columns.end && mine.chunk > 0) return;
    if (mine.is_uniform) {
      return fill_columns(team, destination.keys, mine.segment.row, columns.begin,
                          columns.end - columns.begin,
                          load<Bits>(pass.source.keys.at(mine.segment.row, columns.begin)));
    }
    pass.prefetch_tile(team, mine.segment.row, columns);
    auto* const starts = in_scratch<uint32_t>(team, layout.starts);
    const int threads = pass.fan_out / 4 + 1;
    for_strided(team, 4 * threads,
                [&](int i) { starts[i] = i < pass.fan_out ? mine.counts[i] : 0; });
    Classifier<Code> classifier(in_scratch<char>(team, layout.classifier), pass.team_size);
    if (pass.classifiers.data == nullptr) {
      pass.build(team, mine, in_scratch<char>(team, layout.staged), classifier);
    } else {
      classifier.load(team, mine.buckets, pass.classifiers[mine.index]);
      team.barrier();
    }

    // Every team scans the bucket sizes for itself, which is cheaper than a launch that does it
    // once.
    scan_counters<1>(team, starts, threads, in_scratch<uint32_t>(team, 0) + most_warps);
    team.barrier();
    if (mine.chunk == 0) {
      for_strided(team, pass.fan_out, [&](int bucket) {
        pass.ends[int64_t{mine.index} * pass.fan_out + bucket] =
            mine.segment.begin + starts[bucket + 1];
      });
    }
    // No barrier separates the tiles: until its first one, stage() touches nothing in scratch that
    // write() reads.
    const BucketCounters<Team> counters(team, in_scratch<uint32_t>(team, layout.counters),
                                        pass.team_size, mine.buckets);
    pass.for_tiles(team, mine.segment.row, columns, [&](uint32_t begin, int length) {
      stage(team, mine, classifier, counters, begin, length);
      write(team, counters, mine.segment.row, begin,
            static_cast<int>(in_scratch<uint32_t>(team, layout.shifts)[pass.fan_out]));
    });
  }

  // Groups the tile by bucket in scratch, and reserves its room in the output. A staged entry's
  // column is then its slot plus shifts[bucket]. shifts[fan_out] is the number of entries to write,
  // which leaves out the buckets beyond `kept`. Ends with a barrier.
  template <class Team>
  ORDO_FUNCTION void stage(const Team& team, const PassShare& mine,
                           const Classifier<Code>& classifier, const BucketCounters<Team>& counters,
                           uint32_t begin, int length) const {
    const Stripe<Team> stripe(team, length);
    const StridedRange range = stripe.strided_range(mine.segment.row, begin);
    ORDO_ITEMS(team, Code, bits, item_slots<Team>);
    ORDO_ITEMS(team, uint32_t, places, item_slots<Team>);
    load_items<Team, Bits>(pass.source.keys, range, bits);
    counters.clear();
    team.barrier();
    pass.template classify<Team>(classifier, range, bits, places);
    counters.count(stripe.count, places, length, in_scratch<uint32_t>(team, 0));

    // Reserve room in each bucket, in the second row of the counts. The last bucket that is kept
    // sets the number of entries to write.
    for_strided(team, mine.buckets, [&](int bucket) {
      const uint32_t first = counters.start_of(bucket);
      const uint32_t count = counters.start_of(bucket + 1) - first;
      const uint32_t* const starts = in_scratch<uint32_t>(team, layout.starts) + bucket;
      const uint32_t start = mine.segment.begin + starts[0];
      if (bucket > 0 && start >= kept) return;
      if (bucket + 1 == mine.buckets || mine.segment.begin + starts[1] >= kept)
        in_scratch<uint32_t>(team, layout.shifts)[pass.fan_out] = first + count;
      if (count == 0) return;
      const uint32_t reserved = team.add_global(mine.counts + pass.fan_out + bucket, count);
      in_scratch<uint32_t>(team, layout.shifts)[bucket] = start + reserved - first;
    });
    for_items<Team>(stripe.count, [&](int j) {
      in_scratch<Staged>(team, layout.staged)[counters.slot_of(places[j])] =
          Staged::make(bits[j], (places[j] << 16) + stripe[j]);
    });
    team.barrier();
  }

  // Writes the first `length` staged keys, and their positions if the destination has any.
  template <class Team>
  ORDO_FUNCTION void write(const Team& team, const BucketCounters<Team>& counters, int64_t row,
                           uint32_t begin, int length) const {
    const Stripe<Team> stripe(team, length);
    const Staged* const staged = in_scratch<Staged>(team, layout.staged);
    const uint32_t* const shifts = in_scratch<uint32_t>(team, layout.shifts);
    const LongRow keys(destination.keys, row);
    const auto write_with = [&](const auto& write_position) {
      for_items<Team>(stripe.count, [&](int j) {
        const Staged entry = staged[stripe[j]];
        const uint32_t column = shifts[counters.bucket_of(entry.position())] + stripe[j];
        store(keys[column], static_cast<Bits>(entry.code()));
        write_position(j, column, entry);
      });
    };
    const auto origin = [&](const Staged& entry) { return begin + (entry.position() & 0xffff); };
    if (!destination.positions.exists()) {
      write_with([](int, uint32_t, const Staged&) {});
      return;
    }
    uint32_t* const out = destination.position_row(row);
    if (!pass.source.positions.exists()) {
      write_with([&](int, uint32_t column, const Staged& entry) { out[column] = origin(entry); });
      return;
    }
    const uint32_t* const in = pass.source.position_row(row);
    ORDO_ITEMS(team, uint32_t, positions, item_slots<Team>);
    begin_items<Team>(positions);
    for_items<Team>(stripe.count, [&](int j) { positions[j] = in[origin(staged[stripe[j]])]; });
    write_with([&](int j, uint32_t column, const Staged&) { out[column] = positions[j]; });
  }
};

}  // namespace ordo::ORDO_DETAIL
