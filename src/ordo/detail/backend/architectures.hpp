// The tuning table: the parameters that depend on the device, and their built-in values for each
// architecture. Plans read them through DeviceLimits (limits.hpp). They change no result.
#pragma once

#include <ordo/detail/util/isa.hpp>
#include <string_view>

namespace ordo::detail_shared {

// In a Policy, 0 leaves a choice to the built-in value.
struct Tuning {
  // The longest rows that a sorting network takes, for entries of 4, 8 and 12 bytes. Up to these
  // lengths its log^2 n comparisons per key cost less than the sample sort's fixed work on a tile.
  int longest_network_row_4 = 0;
  int longest_network_row_8 = 0;
  int longest_network_row_12 = 0;
  int network_team_size = 0;
  int tile_team_size = 0;  // for the buckets of a partition pass
  // On the host, a block or a bucket of a long row should fit a level-2 cache.
  int host_block_bytes = 0;  // of keys alone
  int host_block_items = 0;  // with a payload
};

}  // namespace ordo::detail_shared

namespace ordo::ORDO_DETAIL {

using detail_shared::Tuning;

// Describes one member of Tuning: its name and its allowed range.
struct TuningField {
  using Member = int Tuning::*;  // without the alias, nvcc adds parentheses that GCC warns of

  const char* name;
  Member member;
  int least;
  int most;
};

inline constexpr TuningField tuning_fields[] = {
    {"longest_network_row_4", &Tuning::longest_network_row_4, 1, 8192},
    {"longest_network_row_8", &Tuning::longest_network_row_8, 1, 8192},
    {"longest_network_row_12", &Tuning::longest_network_row_12, 1, 8192},
    {"network_team_size", &Tuning::network_team_size, 64, 512},
    {"tile_team_size", &Tuning::tile_team_size, 64, 512},
    {"host_block_bytes", &Tuning::host_block_bytes, 1 << 15, 1 << 21},
    {"host_block_items", &Tuning::host_block_items, 1 << 12, 1 << 19}};

enum class Basis { measured, estimated };

struct Architecture {
  std::string_view name;
  Basis basis;
  Tuning tuning;
};

// The estimates follow the H100. The host was measured on an AMD EPYC with 1 MiB of level-2 cache.
// clang-format off
inline constexpr Architecture architectures[] = {
    {"other",   Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"host",    Basis::measured,  {256, 256, 192, 256, 256, 1 << 18, 1 << 15}},
    {"sm_70",   Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"sm_80",   Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"sm_90",   Basis::measured,  {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"sycl",    Basis::estimated, {256, 128, 256, 256, 256, 1 << 18, 1 << 15}},
    {"gfx908",  Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"gfx90a",  Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"gfx942",  Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}},
    {"gfx1100", Basis::estimated, {256, 256, 256, 256, 256, 1 << 18, 1 << 15}}};
// clang-format on

// Returns the entry "other" if the name is not in the table.
inline const Architecture& architecture_named(std::string_view name) {
  for (const Architecture& architecture : architectures) {
    if (architecture.name == name) return architecture;
  }
  return architectures[0];
}

}  // namespace ordo::ORDO_DETAIL
