// bin_by_key with a projection. One launch writes the cell of each item to the workspace, and those
// are then binned as any keys are.
#pragma once

#include <ordo/detail/engine/bins.hpp>
#include <ordo/detail/tile/flat.hpp>

namespace ordo::ORDO_DETAIL {

// What a projection gets for item i: the item, or of a View of rank 2 its row.
template <class Item, int Rank, class MemorySpace>
struct BinnedItem {
  ORDO_FUNCTION static const Item& at(const Strided& items, int64_t /*width*/, int64_t i) {
    return *reinterpret_cast<const Item*>(items.at(0, i));
  }
};

template <class Item, class MemorySpace>
struct BinnedItem<Item, 2, MemorySpace> {
  using Row = Kokkos::View<const Item*, Kokkos::LayoutStride, MemorySpace, Kokkos::MemoryUnmanaged>;

  ORDO_FUNCTION static Row at(const Strided& items, int64_t width, int64_t i) {
    return Row(reinterpret_cast<const Item*>(items.at(i, 0)),
               Kokkos::LayoutStride(width, items.column_stride / sizeof(Item)));
  }
};

// Reader is a BinnedItem.
template <class Reader, class Projection>
struct CellsOfItems {
  Projection projection;
  Strided items;
  int64_t width;
  int64_t bins;
  int base;

  // Counted from 0.
  ORDO_NO_SPACE_CHECK
  ORDO_FUNCTION int64_t operator[](int64_t i) const {
    return static_cast<int64_t>(projection(Reader::at(items, width, i))) - base;
  }

  ORDO_FUNCTION bool is_bad(int64_t cell) const { return cell < 0 || cell >= bins; }

  // For first_bad().
  ORDO_FUNCTION bool operator()(int64_t i) const { return is_bad((*this)[i]); }
  static bool may_hold_in(int64_t /*first*/, int64_t /*end*/) { return true; }
};

template <class Cells, class Key>
struct WriteCellsKernel {
  static constexpr int most_threads = usual_team_size;
  static constexpr int least_teams = 4;

  FlatItems items;
  Cells cells;
  Key* out;

  template <class Team>
  ORDO_FUNCTION void operator()(const Team& team) const {
    items.for_threads_of(team, [&](const FlatItems::Place* places, int count) {
      int64_t found[FlatItems::each];
      ORDO_UNROLL
      for (int j = 0; j < FlatItems::each; ++j) found[j] = cells[places[j].column];
      for_few_items<Team, FlatItems::each>(count, [&](int j) {
        if (cells.is_bad(found[j])) abort_with("ordo::bin_by_key: a key lies outside the bins");
        out[places[j].column] = static_cast<Key>(found[j]);
      });
    });
  }
};

// The cells take the start of the workspace. Bins is a BinByKey of Key.
template <class Cells, class Key, class Bins, class Device>
class ProjectedBinWork : public Work {
 public:
  ProjectedBinWork(const Description& call, const Cells& cells, const Device& device)
      : call_(call),
        arrays_(call.begin(), call.end()),
        cells_(cells),
        device_(device),
        count_(call.arrays[0].extents[0]),
        cell_bytes_(Arena::bytes_for(count_ * sizeof(Key))) {
    const WorkPointer bins = bins_of(Arena::nowhere());
    least_bytes = cell_bytes_ + bins->least_bytes;
    wanted_bytes = cell_bytes_ + bins->wanted_bytes;
  }

  Plan plan(size_t bytes) const override {
    Plan plan = bins_of(Arena::nowhere())->plan(bytes - cell_bytes_);
    plan.launches += count_ > 0 ? 1 : 0;
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    const WriteCellsKernel<Cells, Key> write{
        {1, count_, false}, cells_, reinterpret_cast<Key*>(Arena(memory).take(0))};
    if (count_ > 0) device_.launch("ordo::project", write.items.launch(), write);
    bins_of(Arena(memory))->run(memory + cell_bytes_, bytes - cell_bytes_);
  }

 private:
  WorkPointer bins_of(Arena arena) const {
    ArrayList arrays = arrays_;
    arrays[0] = array_of_row("keys", Role::keys, arena.rows(1, count_, sizeof(Key)), count_);
    arrays[0].access = Access::read;
    return Bins::plan(on_arrays(call_, arrays), device_);
  }

  Description call_;
  ArrayList arrays_;
  Cells cells_;
  const Device& device_;
  int64_t count_;
  size_t cell_bytes_;
};

// Key is wide enough for what the projection gives.
template <class Reader, class Projection, class Key, bool HasPolicy>
struct BinByProjection : BinChecks {
  using Entry = void;
  using Cells = CellsOfItems<Reader, Projection>;

  Projection projection;

  Cells cells_of(const Description& call) const {
    return {projection, rows_of(call.arrays[0]), row_length(call.arrays[0]), bins_of(call),
            call.index_base};
  }

  template <class Device>
  void check_data(const Description& call, const Device& device) const {
    const int64_t count = call.arrays[0].extents[0];
    const int64_t bad = first_bad(device.space(), count, cells_of(call));
    if (bad == count) return;
    refuse(call.name, "the projection of item " + std::to_string(bad) +
                          " is no bin; it must be at least " + std::to_string(call.index_base) +
                          " and below " + std::to_string(bins_of(call) + call.index_base));
  }

  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    if (bins_of(call) < 0) return nullptr;
    return WorkPointer(new ProjectedBinWork<Cells, Key, BinByKey<Key, HasPolicy>, Device>(
        call, cells_of(call), device));
  }
};

}  // namespace ordo::ORDO_DETAIL
