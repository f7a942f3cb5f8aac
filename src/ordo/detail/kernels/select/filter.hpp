// Top-k of rows that are too long for one team to read. It
// first filters each row down to a few survivors, at least k of them, and then sorts those.
//
// One team descends the row's tournament tree (tournament.hpp). At each level a radix select keeps
// at least the k best entries, and these name the chunks to read in the level below. Only the
// launch that builds the lowest level reads a long row whole. After a threshold filter
// (threshold.hpp) there is no tree, and the team only redoes a row for which that filter failed.
//
// Entries are ordered by (code, position), so ties go to the earlier key.
#pragma once

#include <ordo/detail/kernels/select/output.hpp>
#include <ordo/detail/kernels/select/radix_select.hpp>
#include <ordo/detail/kernels/select/tournament.hpp>

namespace ordo::ORDO_DETAIL {

// One team descends one row's tree. Its scratch:
//
//   | radix select | list 0 | list 1 | entries |
//
// A level reads the surviving chunks from one list and writes the other. Level 0 writes the entries
// if the team ranks them itself, and otherwise the workspace. RadixSelect::run ends with a barrier,
// so what it kept can be read at once.
template <class Codec>
struct FilterKernel {
  using Code = typename Codec::Code;
  using Entry = EntryOf<Code, true>;
  static constexpr int most_threads = most_filter_threads;
  static constexpr int least_teams = sizeof(Entry) <= 8 ? 2 : 1;

  Selection<Codec> selection;
  FilterShape shape;
  FilterMemory memory;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const int64_t row = team.index();
    if (!shape.ranks && will_do(memory.counts[row])) return;
    const Tournament& tournament = shape.tournament;
    const RadixSelect<Team, Codec> radix_select(team, selection.codec, shape.team_size, selection.k,
                                                shape.capacity);
    auto* const entries =
        reinterpret_cast<Entry*>(radix_select.spare() + shape.lists() * shape.list_words());

    // Every surviving chunk has a key with a code up to `limit`, so it holds a level lower too.
    Code limit = all_ones<Code>;
    uint32_t survivors = 0;
    uint32_t start = 0;  // of the level in memory.levels
    ORDO_NO_UNROLL
    for (int level = tournament.levels; level >= 0; --level) {
      const bool is_top = level == tournament.levels;
      const uint32_t length = tournament.length_of(level);
      const Candidates candidates{
          level == 0 ? selection.keys.at(row, 0) : memory.levels.at(row, start),
          level == 0 ? selection.keys.column_stride : memory.levels.column_stride,
          length,
          is_top ? length : survivors << tournament.chunk_log2,
          is_top,
          radix_select.spare() + (level & 1) * shape.list_words(),
          tournament.chunk_log2};
      uint32_t* const chunks = radix_select.spare() + (~level & 1) * shape.list_words();
      survivors =
          radix_select.run(candidates, limit, [&](uint32_t slot, Code code, uint32_t position) {
            if (level > 0) {
              chunks[slot] = position;
            } else if (shape.ranks) {
              entries[slot] = Entry::make(code, position);
            } else {
              store(memory.survivors.keys.at(row, slot), selection.codec.decode(code));
              memory.survivors.position_row(row)[slot] = position;
            }
          });
      start += length;
    }

    if (shape.ranks) {
      for_first_k(team, selection.k, entries, static_cast<int>(survivors),
                  [&](int place, Entry entry) { selection.write(row, place, entry); });
    } else if (team.rank() == 0) {
      memory.counts[row] = survivors;
    }
  }

  // Whether the threshold filter kept enough keys, and had room for them all.
  ORDO_FUNCTION bool will_do(uint32_t survivors) const {
    return survivors >= static_cast<uint32_t>(selection.k) &&
           survivors <= static_cast<uint32_t>(shape.capacity);
  }
};

// Builds the tree, if it has levels, and descends it.
template <class Device, class Codec>
void select_by_filter(const Device& device, const Job& job, const Codec& codec, int64_t k,
                      const ItemSizes& sizes, const FilterShape& shape,
                      const FilterMemory& memory) {
  build_tournament(device, job, codec, shape.tournament, memory.levels);
  device.launch("ordo::top_k::filter", {job.rows, shape.team_size, shape.scratch_bytes(sizes)},
                FilterKernel<Codec>{Selection<Codec>(job, codec, k), shape, memory});
}

}  // namespace ordo::ORDO_DETAIL
