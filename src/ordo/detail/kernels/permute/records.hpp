// Permutes narrow columns together, in place. A gather of single words uses a fraction of each
// memory sector that it reads. So one launch packs each row's words into a record in the workspace,
// and a second gathers whole records and unpacks them. Both transpose a tile in scratch, so that
// the gather is the only access out of order.
//
//   columns   a0 a1 a2 ...   pack    a0 b0 c0 | a1 b1 c1 | a2 b2 c2 ...
//             b0 b1 b2 ...   --->
//             c0 c1 c2 ...
#pragma once

#include <ordo/detail/backend/limits.hpp>
#include <ordo/detail/kernels/permute/sources.hpp>
#include <ordo/detail/kernels/permute/words.hpp>
#include <ordo/detail/plan/permute_shape.hpp>
#include <ordo/detail/tile/items.hpp>

namespace ordo::ORDO_DETAIL {

// Calls write(column, offset, read(column, offset, zero)) for each column, where `offset` is its
// byte in the record and `zero` has the type of its words.
template <class Read, class Write>
ORDO_FUNCTION void move_record(const Record& record, const Read& read, const Write& write) {
  int first = 0;
  int offset = 0;
  const auto move_width = [&](auto zero, int number) {
    using Word = decltype(zero);
    constexpr int width = sizeof(Word);
    move_words<Word>(
        number, [&](int j) { return read(record.columns[first + j], offset + j * width, zero); },
        [&](int j, Word word) { write(record.columns[first + j], offset + j * width, word); });
    first += number;
    offset += number * width;
  };
  move_width(uint64_t{}, record.of_width[3]);
  move_width(uint32_t{}, record.of_width[2]);
  move_width(uint16_t{}, record.of_width[1]);
  move_width(uint8_t{}, record.of_width[0]);
}

// The records of one team, in scratch.
class RecordTile {
 public:
  template <class Team>
  ORDO_FUNCTION RecordTile(const Team& team, int64_t all_rows, int units)
      : first_(team.index() * records_per_team),
        rows_(static_cast<int>(smaller<int64_t>(all_rows - first_, records_per_team))),
        units_(units),
        scratch_(team.scratch()) {}

  ORDO_FUNCTION int64_t first() const { return first_; }
  ORDO_FUNCTION int rows() const { return rows_; }
  ORDO_FUNCTION char* record(int row) const { return scratch_ + row * Record::pitch(units_); }
  ORDO_FUNCTION char* source(int row) const { return record(row) + units_ * Record::unit_bytes; }

  // Calls write(row, offset, read(row, offset)) for each unit of the tile. Neighbouring threads
  // take neighbouring units.
  template <class Team, class Read, class Write>
  ORDO_FUNCTION void move(const Team& team, const Read& read, const Write& write) const {
    constexpr int threads = records_per_team;
    const int inverse = divide_up(1 << 16, units_);  // divides exactly within one tile
    const auto at = [&](int j, const auto& f) {
      const int unit = team.rank() + j * threads;
      const int row = unit * inverse >> 16;
      return f(row, (unit - row * units_) * Record::unit_bytes);
    };
    move_words<Record::Unit>(
        divide_up(rows_ * units_ - team.rank(), threads), [&](int j) { return at(j, read); },
        [&](int j, Record::Unit unit) {
          at(j, [&](int row, int offset) { write(row, offset, unit); });
        });
  }

 private:
  int64_t first_;
  int rows_;
  int units_;
  char* scratch_;
};

struct PackKernel {
  static constexpr int most_threads = records_per_team;
  static constexpr int least_teams = 6;

  Record record;
  Strided packed;
  int64_t count;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const RecordTile tile(team, count, record.units());
    for_threads(team, tile.rows(), [&](int row) {
      move_record(
          record,
          [&](const Record::Column& column, int /*offset*/, auto zero) {
            return load<decltype(zero)>(column.at(tile.first() + row));
          },
          [&](const Record::Column& /*column*/, int offset, auto word) {
            store(tile.record(row) + offset, word);
          });
    });
    team.barrier();
    tile.move(
        team, [&](int row, int offset) { return load<Record::Unit>(tile.record(row) + offset); },
        [&](int row, int offset, Record::Unit unit) {
          store(packed.at(0, tile.first() + row) + offset, unit);
        });
  }
};

struct UnpackKernel {
  static constexpr int most_threads = records_per_team;
  static constexpr int least_teams = 6;

  Record record;
  Strided packed;
  Sources sources;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    const RecordTile tile(team, sources.count, record.units());
    for_threads(team, tile.rows(),
                [&](int row) { store(tile.source(row), sources[tile.first() + row]); });
    team.barrier();
    tile.move(
        team,
        [&](int row, int offset) {
          const auto source = load<int64_t>(tile.source(row));
          return source < sources.count ? load<Record::Unit>(packed.at(0, source) + offset) : 0;
        },
        [&](int row, int offset, Record::Unit unit) { store(tile.record(row) + offset, unit); });
    team.barrier();
    for_threads(team, tile.rows(), [&](int row) {
      const auto write = [&](const Record::Column& column, int /*offset*/, auto word) {
        store(column.at(tile.first() + row), word);
      };
      const auto source = load<int64_t>(tile.source(row));
      if (source < sources.count) {
        move_record(
            record,
            [&](const Record::Column& /*column*/, int offset, auto zero) {
              return load<decltype(zero)>(tile.record(row) + offset);
            },
            write);
      } else {
        move_record(
            record,
            [&](const Record::Column& column, int /*offset*/, auto zero) {
              return load<decltype(zero)>(column.at(source));
            },
            write);
      }
    });
  }
};

// `memory` has room for sources.count records.
template <class Device>
void permute_batch(const Device& device, const Record& record, const Sources& sources,
                   char* memory) {
  const int width = record.units() * Record::unit_bytes;
  const Strided packed{memory, 0, width, width};
  const Launch launch{divide_up<int64_t>(sources.count, records_per_team), records_per_team,
                      Record::scratch_bytes(record.units())};
  device.launch("ordo::permute::pack", launch, PackKernel{record, packed, sources.count});
  device.launch("ordo::permute::unpack", launch, UnpackKernel{record, packed, sources});
}

}  // namespace ordo::ORDO_DETAIL
