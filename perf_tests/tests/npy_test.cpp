#include "keys/npy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "keys/key_file.hpp"
#include "tests/error_of.hpp"

namespace ordo_bench {
namespace {

using Items = std::vector<std::uint64_t>;
using Extents = std::vector<std::int64_t>;
using namespace std::string_literals;

std::string header(const std::string& descr, const std::string& shape, bool fortran = false) {
  return "{'descr': " + descr + ", 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': " + shape + ", }  \n";
}

std::string file(const std::string& dictionary, const std::string& data, char version = 1) {
  const std::string length{static_cast<char>(dictionary.size() % 256),
                           static_cast<char>(dictionary.size() / 256)};
  return "\x93NUMPY"s + version + '\0' + length + (version == 1 ? ""s : "\0\0"s) + dictionary +
         data;
}

NpyArray read(const std::string& bytes) {
  std::istringstream stream(bytes);
  return read_npy(stream);
}

std::string refusal(const std::string& bytes) {
  return error_of([&] { read(bytes); });
}

TEST(Npy, ReadsEachVersionAndByteOrder) {
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_EQ(read(file(header("'<u2'", "(2,)"), "\1\2\3\xf4", version)).items,
              (Items{0x0201, 0xf403}));
    EXPECT_EQ(read(file(header("'>u2'", "(2,)"), "\1\2\3\xf4", version)).items,
              (Items{0x0102, 0x03f4}));
  }
}

TEST(Npy, PutsFortranOrderInCOrder) {
  const NpyArray array =
      read(file(header("'|u1'", "(2, 3, 2)", true), "\0\1\2\3\4\5\6\7\10\11\12\13"s));
  EXPECT_EQ(array.shape, (Extents{2, 3, 2}));
  EXPECT_EQ(array.items, (Items{0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}));
}

TEST(Npy, ReadsOtherSpellingsOfTheHeader) {
  const std::string spelling = R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})";
  EXPECT_EQ(read(file(spelling + std::string(300, ' '), "ab")).shape, (Extents{1, 2}));
}

TEST(Npy, ReadsScalarsAndEmptyArrays) {
  EXPECT_EQ(read(file(header("'|b1'", "()"), "\1")).items, (Items{1}));
  EXPECT_TRUE(read(file(header("'<f8'", "(9223372036854775807, 0)"), "")).items.empty());
}

TEST(Npy, RefusesOtherTypes) {
  EXPECT_TRUE(has(refusal(file(header("'<c8'", "()"), "12345678")), "complex numbers ('<c8')"));
  EXPECT_TRUE(has(refusal(file(header("'<f16'", "()"), "12")), "unsupported width"));
  EXPECT_TRUE(has(refusal(file(header("'|O'", "()"), "")), "Python objects"));
  EXPECT_TRUE(has(refusal(file(header("''", "()"), "")), "unknown type"));
  EXPECT_TRUE(has(refusal(file(header("[('x', '<f4')]", "()"), "1234")), "structured"));
  EXPECT_TRUE(has(refusal(file(header("'=f4'", "()"), "1234")), "no byte order"));
}

TEST(Npy, RefusesDamagedHeaders) {
  EXPECT_TRUE(has(refusal(""), "empty"));
  EXPECT_TRUE(has(refusal("1,2,3\n4,5,6\n"), "signature"));
  EXPECT_TRUE(has(refusal("PK\3\4 and so on"), ".npz"));
  EXPECT_TRUE(has(refusal(file(header("'|u1'", "()"), "1", 4)), "version 4.0"));
  EXPECT_TRUE(has(refusal(file(header("'|u1'", "(-1,)"), "")), "an extent"));
  EXPECT_TRUE(has(refusal(file(header("'|u1'", "(1 1)"), "1")), "expected ')'"));
  EXPECT_TRUE(has(refusal(file("{'descr': '|u1', 'shape': ()}", "1")), "no 'fortran_order'"));
  EXPECT_TRUE(has(refusal(file("{'shape': (), 'shape': ()}", "1")), "repeated entry 'shape'"));
  EXPECT_TRUE(has(refusal(file("{'descr", "")), "closing quote"));
}

TEST(Npy, RefusesAClaimThatDiffersFromTheSizeOfTheFile) {
  // Allocating either of the first two would throw with another message.
  EXPECT_TRUE(has(refusal(file(header("'<f4'", "(1000000000, 1000000000)"), "1234")),
                  "needs 4000000000000000000 bytes, but 4 are left"));
  EXPECT_TRUE(has(refusal(file(header("'<f4'", "(4294967296, 4294967296)"), "")), "2^64 bytes"));
  EXPECT_TRUE(has(refusal("\x93NUMPY\2\0\xff\xff\xff\xff{"s), "the header needs 4294967295 bytes"));
  EXPECT_TRUE(has(refusal(file(header("'|u1'", "(2,)"), "123")), "1 bytes after"));
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string whole = file(header("'<u2'", "(2,)"), "1234");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    EXPECT_TRUE(has(refusal(whole.substr(0, size)), "cut short"));
  }
}

TEST(Npy, NamesThePath) {
  EXPECT_TRUE(has(error_of([] { read_npy("no/such.npy"s); }), "no/such.npy: No such file"));
  EXPECT_TRUE(has(error_of([] { read_npy("."s); }), ".: it is not a regular file"));
}

TEST(KeyFile, KeepsTheOrderOfSignedIntegers) {
  const KeyFile keys =
      make_key_file("", read(file(header("'|i1'", "(2, 1, 2)"), "\x80\xff\0\x7f"s)));
  EXPECT_EQ(keys.key, KeyType::u32);
  EXPECT_EQ(keys.rows, 2);
  EXPECT_EQ(keys.length, 2);
  EXPECT_EQ(keys.bits, (Items{0, 127, 128, 255}));
}

TEST(KeyFile, WidensHalves) {
  // 1, -2.5, the least subnormal, -0, infinity and a NaN.
  const KeyFile keys =
      make_key_file("", read(file(header("'>f2'", "(6,)"), "\x3c\0\xc1\0\0\1\x80\0\x7c\0\x7e\0"s)));
  EXPECT_EQ(keys.key, KeyType::f32);
  EXPECT_EQ(keys.bits,
            (Items{0x3f800000, 0xc0200000, 0x33800000, 0x80000000, 0x7f800000, 0x7fc00000}));
  EXPECT_TRUE(keys.has_nan);
}

TEST(KeyFile, TellsNanFromInfinity) {
  EXPECT_FALSE(make_key_file("", read(file(header("'>f4'", "()"), "\xff\x80\0\0"s))).has_nan);
  EXPECT_TRUE(make_key_file("", read(file(header("'>f4'", "()"), "\xff\x80\0\1"s))).has_nan);
}

TEST(KeyFile, RefusesAnEmptyArray) {
  EXPECT_TRUE(
      has(error_of([] { make_key_file("a.npy", read(file(header("'<f4'", "(3, 0)"), ""))); }),
          "a.npy: it holds no keys"));
}

TEST(KeyFile, ReadsFilesThatNumPyWrote) {
  const char* data = std::getenv("ORDO_DATA_DIR");
  if (data == nullptr || *data == '\0') {
    GTEST_SKIP() << "ORDO_DATA_DIR is not set";
  }
  const std::string folder = data + "/npy/"s;
  const KeyFile standard = read_key_file(folder + "example_f64_little_endian_standard.npy");
  EXPECT_EQ(standard.rows, 6);
  EXPECT_EQ(standard.length, 4);
  EXPECT_EQ(standard.bits, read_key_file(folder + "example_f64_big_endian_fortran.npy").bits);
  EXPECT_TRUE(read_key_file(folder + "nans_inf.npy").has_nan);
  EXPECT_TRUE(
      has(error_of([&] { read_key_file(folder + "example_c64_little_endian_standard.npy"); }),
          "complex"));
  EXPECT_TRUE(has(error_of([&] { read_key_file(folder + "stable-loc-scale-sample-data.npy"); }),
                  "structured"));

  const KeyFile logits = read_key_file(data + "/model/stories42M_logits_2x32000_f32.npy"s);
  std::vector<float> first_row(static_cast<std::size_t>(logits.length));
  for (std::size_t i = 0; i < first_row.size(); ++i) {
    const auto bits = static_cast<std::uint32_t>(logits.bits[i]);
    std::memcpy(&first_row[i], &bits, sizeof(bits));
  }
  EXPECT_EQ(std::max_element(first_row.begin(), first_row.end()) - first_row.begin(), 29889);
}

}  // namespace
}  // namespace ordo_bench
