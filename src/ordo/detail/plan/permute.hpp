// Plans a permute. Each View is a table of words, and the tables' columns are divided into batches
// that use the workspace one after another, with two launches each. Narrow columns are packed into
// records, and wide rows move as bands. A smaller workspace only means more, narrower batches.
#pragma once

#include <algorithm>
#include <ordo/detail/layout/arena.hpp>
#include <ordo/detail/plan/permute_shape.hpp>
#include <ordo/detail/plan/plan.hpp>
#include <ordo/detail/plan/teams.hpp>
#include <utility>
#include <vector>

namespace ordo::ORDO_DETAIL {

class PermuteSchedule {
 public:
  // There is at least one table, and each has at least one column and `rows` rows.
  PermuteSchedule(const std::vector<Table>& tables, int64_t rows, size_t scratch_bytes)
      : rows_(rows), scratch_bytes_(scratch_bytes) {
    // The widest words come first, which keeps all aligned.
    for (int bytes = 8; bytes > 0; bytes /= 2) {
      for (const Table& table : tables) {
        if (table.word_bytes() == bytes) tables_.push_back(table);
      }
    }
  }

  size_t least_bytes() const { return bytes_for(tables_.front().word_bytes()); }

  size_t wanted_bytes() const {
    int64_t widest = 0;
    cut(most_room(), [&](const auto& batch) { widest = larger(widest, row_bytes(batch)); });
    return bytes_for(widest);
  }

  // Calls f with each Record and each Band. `bytes` >= least_bytes().
  template <class F>
  void for_batches(size_t bytes, const F& f) const {
    const size_t usable = (bytes / Arena::alignment - 1) * Arena::alignment;
    cut(bytes >= wanted_bytes() ? most_room() : static_cast<int64_t>(usable) / rows_, f);
  }

  Plan plan(size_t bytes) const {
    Plan plan;
    plan.workspace_bytes = wanted_bytes();
    plan.min_workspace_bytes = least_bytes();
    for_batches(bytes, [&](const auto& batch) {
      plan.launches += 2;
      plan.scratch_bytes = larger(plan.scratch_bytes, scratch_of(batch));
    });
    plan.team_size = plan.scratch_bytes > 0 ? records_per_team : usual_team_size;
    plan.keys_per_lane = plan.scratch_bytes > 0 ? 1 : words_in_flight;
    return plan;
  }

 private:
  static constexpr int sector_bytes = 32;

  static int64_t row_bytes(const Record& record) { return record.units() * Record::unit_bytes; }
  static int64_t row_bytes(const Band& band) { return band.columns * band.table.word_bytes(); }
  static size_t scratch_of(const Record& record) { return Record::scratch_bytes(record.units()); }
  static size_t scratch_of(const Band& /*band*/) { return 0; }

  size_t bytes_for(int64_t room) const {
    Arena arena;
    arena.take(static_cast<size_t>(rows_ * room));
    return arena.bytes_needed();
  }

  // The bytes of a row beyond which a band gains nothing: it reads whole cache lines, and is large
  // enough that its launches do not count.
  int64_t most_room() const { return larger<int64_t>(512, (int64_t{32} << 20) / rows_); }

  // The most bytes that a record may have, given the workspace and the scratch: whole memory
  // sectors, if there is room for one.
  int record_room(int64_t room) const {
    auto units = static_cast<int>(smaller<int64_t>(room, most_record_bytes)) / Record::unit_bytes;
    while (units > 0 && Record::scratch_bytes(units) > scratch_bytes_) --units;
    const int bytes = units * Record::unit_bytes;
    return bytes < sector_bytes ? bytes : bytes / sector_bytes * sector_bytes;
  }

  // Whether a table's columns go into records. A dense row of a sector or more already gathers
  // efficiently, and is packed only to save launches when rows are few. Many strided columns take
  // many records, which pays once a column outgrows the cache.
  bool is_packed(const Table& table) const {
    if (table.runs_across_rows())
      return table.columns() <= Record::most_columns || rows_ >= 1 << 19;
    return table.row_bytes() < (rows_ < 1 << 16 ? most_record_bytes : sector_bytes);
  }

  // Calls f with each batch, which may take `room` bytes for each row. A record of one column is
  // moved as a band.
  template <class F>
  void cut(int64_t room, const F& f) const {
    const int most_bytes = record_room(room);
    Record record;
    Band last{};
    const auto flush = [&] {
      if (record.count == 1) f(last);
      if (record.count > 1) f(record);
      record = {};
    };
    for (const Table& table : tables_) {
      const auto word = static_cast<int>(table.word_bytes());
      if (most_bytes > 0 && is_packed(table)) {
        for (int64_t column = 0; column < table.columns(); ++column) {
          if (record.count == Record::most_columns || record.bytes + word > most_bytes) flush();
          record.add({table.column_start(column), table.row_stride()}, word);
          last = {table, column, 1};
        }
      } else {
        const int64_t width = (room < sector_bytes ? room : room - room % sector_bytes) / word;
        const int64_t step = table.row_bytes() <= room ? table.columns() : width;
        for (int64_t column = 0; column < table.columns(); column += step) {
          f(Band{table, column, smaller(step, table.columns() - column)});
        }
      }
    }
    flush();
  }

  std::vector<Table> tables_;
  int64_t rows_;
  size_t scratch_bytes_;
};

}  // namespace ordo::ORDO_DETAIL
