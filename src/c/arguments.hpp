// Turns an ordo_array into the engine's Array. It checks at run time what the types of Views
// guarantee in C++.
#pragma once

#include <ordo/ordo.h>

#include <ordo/detail/engine/checks.hpp>

namespace ordo::c {

using detail::Access;
using detail::Array;
using detail::Role;

// Sets of types, with a bit for each ordo_type.
constexpr unsigned types_from(int first, int last) { return (2U << last) - (1U << first); }
inline constexpr unsigned any_type = types_from(ORDO_INT8, ORDO_COMPLEX128);
inline constexpr unsigned integers = types_from(ORDO_INT8, ORDO_UINT64);
inline constexpr unsigned wide_integers = types_from(ORDO_INT32, ORDO_UINT64);
inline constexpr unsigned wide_types = wide_integers | types_from(ORDO_FLOAT32, ORDO_COMPLEX128);
inline constexpr unsigned key_types = wide_integers | types_from(ORDO_FLOAT16, ORDO_FLOAT64);

struct Argument {
  const ordo_array* given;
  const char* name;
  Role role;
  Access access;
  unsigned types;
  int rank = 0;  // 0 for any
  int part = -1;
  const ordo_array* model = nullptr;  // an earlier argument, whose type it must have
};

struct ItemType {
  const char* name;
  int width;
  int alignment;
  bool is_signed;
  uint64_t infinity;
};

// In the order of ordo_type.
inline constexpr ItemType item_types[] = {{"int8", 1, 1, true, 0},
                                          {"uint8", 1, 1, false, 0},
                                          {"int16", 2, 2, true, 0},
                                          {"uint16", 2, 2, false, 0},
                                          {"int32", 4, 4, true, 0},
                                          {"uint32", 4, 4, false, 0},
                                          {"int64", 8, 8, true, 0},
                                          {"uint64", 8, 8, false, 0},
                                          {"float16", 2, 2, true, 0x7c00},
                                          {"bfloat16", 2, 2, true, 0x7f80},
                                          {"float32", 4, 4, true, detail::infinity_of<float>},
                                          {"float64", 8, 8, true, detail::infinity_of<double>},
                                          {"complex64", 8, 4, false, 0},
                                          {"complex128", 16, 8, false, 0}};

inline const ItemType& item_type(int type) { return item_types[type - ORDO_INT8]; }

// "int32, uint32 or int64".
inline std::string names_of(unsigned types) {
  std::string names;
  for (int type = ORDO_INT8; types >> type != 0; ++type) {
    if ((types >> type & 1) != 0)
      names += (names.empty()        ? ""
                : types >> type == 1 ? " or "
                                     : ", ") +
               std::string(item_type(type).name);
  }
  return names;
}

inline Array array_of(const char* call, const Argument& argument, int index_base) {
  Array array{argument.name,
              argument.part,
              argument.role,
              argument.access,
              nullptr,
              0,
              0,
              false,
              0,
              {},
              {}};
  const auto refuse = [&](const std::string& why) {
    detail::refuse(call, detail::name_of(array) + why);
  };
  if (argument.given == nullptr) refuse(" is NULL");
  const ordo_array& given = *argument.given;

  const bool is_type = given.type >= ORDO_INT8 && given.type <= ORDO_COMPLEX128;
  const unsigned types = argument.model != nullptr ? 1U << argument.model->type : argument.types;
  if (!is_type || (types >> given.type & 1) == 0) {
    refuse(" has the type " + (is_type ? item_type(given.type).name : std::to_string(given.type)) +
           ", but needs " + names_of(types));
  }
  if (argument.rank > 0 ? given.rank != argument.rank
                        : given.rank < 1 || given.rank > ORDO_MAX_RANK) {
    refuse(" has rank " + std::to_string(given.rank) + ", but needs " +
           (argument.rank > 0 ? std::to_string(argument.rank) : "1 to 8"));
  }
  const ItemType& type = item_type(given.type);
  array.data = static_cast<char*>(given.data);
  array.width = type.width;
  array.word_bytes = type.alignment;
  array.is_signed = type.is_signed;
  array.infinity = type.infinity;
  array.rank = given.rank;
  if ((argument.types & ~integers) == 0) array.base = index_base;

  // Within this bound, no product of extents, strides and widths overflows.
  constexpr double most_items = 0x1p56;
  double items = 1;
  double span = 0;
  for (int d = 0; d < given.rank; ++d) {
    if (given.extents[d] < 0)
      refuse(" has the negative extent " + std::to_string(given.extents[d]));
    array.extents[d] = given.extents[d];
    items *= static_cast<double>(detail::larger<int64_t>(given.extents[d], 1));
    if (items > most_items) refuse(" has more items than any memory");
  }
  const bool is_empty = detail::size_of(array) == 0;
  for (int d = 0; d < given.rank; ++d) {
    // Some languages leave any number in a stride that is never used.
    const int64_t stride = is_empty || given.extents[d] == 1 ? 1 : given.strides[d];
    if (stride < 0) {
      refuse(" has the negative stride " + std::to_string(stride) +
             "; pass its items in the order of memory");
    }
    span += static_cast<double>(stride) * static_cast<double>(given.extents[d]);
    if (span > most_items) refuse(" has strides that reach beyond any memory");
    array.strides[d] = stride * type.width;
  }
  if (!is_empty && reinterpret_cast<std::uintptr_t>(given.data) % type.alignment != 0)
    refuse(" is not aligned to " + std::to_string(type.alignment) + " bytes");
  return array;
}

}  // namespace ordo::c
