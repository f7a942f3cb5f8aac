// The types of a call as run-time values, so that a test can loop over them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <tuple>

namespace ordo::test {

using std::int64_t;
using std::size_t;
using std::uint64_t;

enum class Operation { sort, by_key, argsort, with_indices };

// The family of calls. In a scatter, the keys are its indices and the values its updates. The
// last three are on rows: a top-k, and sorts of integers by a comparator or a projection that keeps
// their order.
enum class Form { rows, array, segments, scatter, top, compared, projected };

enum class Kind { none, boolean, signed_integer, unsigned_integer, floating, complex, record };

struct Type {
  Kind kind = Kind::none;
  int bytes = 0;
  int alignment = bytes;
};

inline constexpr Type boolean{Kind::boolean, 1};
inline constexpr Type i8{Kind::signed_integer, 1};
inline constexpr Type i16{Kind::signed_integer, 2};
inline constexpr Type i32{Kind::signed_integer, 4};
inline constexpr Type i64{Kind::signed_integer, 8};
inline constexpr Type u8{Kind::unsigned_integer, 1};
inline constexpr Type u16{Kind::unsigned_integer, 2};
inline constexpr Type u32{Kind::unsigned_integer, 4};
inline constexpr Type u64{Kind::unsigned_integer, 8};
inline constexpr Type f32{Kind::floating, 4};
inline constexpr Type f64{Kind::floating, 8};
inline constexpr Type record64{Kind::record, 64, 8};

// Whether a signature is compiled with ordo::into too.
constexpr bool can_go_into(Operation operation, Form form, bool is_float, size_t key_bytes) {
  return form <= Form::segments && operation <= Operation::by_key && (is_float || key_bytes == 8);
}

struct Signature {
  Operation operation = Operation::sort;
  Type key;
  Type carried{};  // the values or the indices
  Form form = Form::rows;
  Type offsets{};

  bool writes_keys() const { return operation != Operation::argsort; }
  bool has_indices() const {
    return operation == Operation::argsort || operation == Operation::with_indices;
  }
  bool can_go_into() const {
    return test::can_go_into(operation, form, key.kind == Kind::floating, key.bytes);
  }
  auto tied() const {
    return std::tie(operation, key.kind, key.bytes, carried.kind, carried.bytes, form, offsets.kind,
                    offsets.bytes);
  }
  bool operator<(const Signature& other) const { return tied() < other.tied(); }
};

// The only signature that every backend has.
inline constexpr Signature float_argsort{Operation::argsort, f32, i32};

inline uint64_t all_bits(Type type) { return ~uint64_t{0} >> (64 - 8 * type.bytes); }
inline uint64_t sign_bit(Type type) { return uint64_t{1} << (8 * type.bytes - 1); }

// Of an integer type.
inline uint64_t greatest(Type type) {
  return all_bits(type) >> (type.kind == Kind::signed_integer ? 1 : 0);
}

inline const char* name_of(Operation operation, Form form = Form::rows) {
  constexpr const char* names[][4] = {
      {"sort_rows", "sort_rows_by_key", "argsort_rows", "sort_rows_with_indices"},
      {"sort", "sort_by_key", "argsort", "sort_with_indices"},
      {"sort_segments", "sort_segments_by_key", "argsort_segments", "sort_segments_with_indices"}};
  if (form == Form::scatter) return "scatter";
  if (form == Form::top) return "top_k_rows";
  return names[form > Form::top ? 0 : static_cast<int>(form)][static_cast<int>(operation)];
}

inline std::ostream& operator<<(std::ostream& out, Type type) {
  constexpr const char* names[] = {"none", "bool", "int", "uint", "float", "complex", "record"};
  return out << names[static_cast<int>(type.kind)] << 8 * type.bytes;
}

inline std::ostream& operator<<(std::ostream& out, const Signature& signature) {
  out << name_of(signature.operation, signature.form) << '(';
  if (signature.form == Form::segments) out << signature.offsets << ", ";
  out << signature.key;
  if (signature.operation != Operation::sort) out << ", " << signature.carried;
  if (signature.form == Form::compared) out << ", comparator";
  if (signature.form == Form::projected) out << ", projection";
  return out << ')';
}

}  // namespace ordo::test
