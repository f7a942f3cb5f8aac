#include "keys/matrix_market.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

#include "cases/real_data.hpp"
#include "keys/key_file.hpp"
#include "tests/error_of.hpp"

namespace ordo_bench {
namespace {

using Places = std::vector<std::pair<int, int>>;
using RowLengths = std::vector<std::int32_t>;

std::string file(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix coordinate " + kind + "\n" + body;
}

SparsePattern read(const std::string& text) {
  std::istringstream stream(text);
  return read_matrix_market(stream);
}

Places places(const std::string& text) {
  Places found;
  for (const auto& entry : read(text).entries) {
    found.emplace_back(entry.row, entry.column);
  }
  return found;
}

std::string refusal(const std::string& text) {
  return error_of([&] { read(text); });
}

KeyFile keys_of(const std::string& body) {
  return make_key_file("some.mtx", read(file("pattern general", body)));
}

TEST(MatrixMarket, ReadsEachField) {
  const Places expected{{1, 2}, {0, 0}};
  EXPECT_EQ(places(file("pattern general", "2 3 2\n2 3\n1 1\n")), expected);
  EXPECT_EQ(places(file("integer general", "2 3 2\n2 3 -7\n1 1 +4\n")), expected);
  EXPECT_EQ(places(file("real general", "2 3 2\n2 3 -.5E-3\n1 1 1.0D+00\n")), expected);
  EXPECT_EQ(places(file("complex general", "2 3 2\n2 3 1 nan\n1 1 -inf 2.\n")), expected);
}

TEST(MatrixMarket, MirrorsEitherTriangleButNotTheDiagonal) {
  EXPECT_EQ(places(file("pattern symmetric", "3 3 2\n2 2\n3 1\n")),
            (Places{{1, 1}, {2, 0}, {0, 2}}));
  EXPECT_EQ(places(file("complex hermitian", "3 3 1\n1 3 0 1\n")), (Places{{0, 2}, {2, 0}}));
  EXPECT_EQ(places(file("real skew-symmetric", "3 3 1\n2 1 5\n")), (Places{{1, 0}, {0, 1}}));
}

TEST(MatrixMarket, ReadsFilesAsEditorsSaveThem) {
  EXPECT_EQ(places("\xef\xbb\xbf%%MATRIXMARKET MATRIX Coordinate REAL General \r\n"
                   "% a comment\r\n\r\n  2\t3  2\r\n \r\n2 3 1\r\n %another\r\n1 1 1"),
            (Places{{1, 2}, {0, 0}}));
}

TEST(MatrixMarket, NamesWhatIsWrongWithAHeader) {
  EXPECT_EQ(refusal(""), "line 1: the file is empty");
  EXPECT_TRUE(has(refusal("2 2 1\n1 1\n"), "line 1: the file does not start with %%MatrixMarket"));
  EXPECT_TRUE(has(refusal("%%MatrixMarket matrix array real general\n"), "holds a 'matrix array'"));
  EXPECT_TRUE(has(refusal(file("real", "")), "line 1: found 4 words, but expected 5"));
  EXPECT_TRUE(has(refusal(file("real general\r2 2 0\r", "")), "line 1: lines end in CR alone"));
  EXPECT_TRUE(has(refusal(file("text general", "")), "line 1: unknown field 'text'"));
  EXPECT_TRUE(has(refusal(file("real lower", "")), "line 1: unknown symmetry 'lower'"));
  EXPECT_TRUE(has(refusal(file("real general", "%\n")), "line 2: the file ends before"));
  EXPECT_TRUE(has(refusal(file("real general", "%\n2 2\n")), "line 3: found 2 words"));
  EXPECT_TRUE(has(refusal(file("real general", "2 -2 1\n")), "line 2: the column count is '-2'"));
  EXPECT_TRUE(has(refusal(file("real symmetric", "2 3 0\n")), "line 2: the matrix is 2 x 3"));
}

TEST(MatrixMarket, NamesWhatIsWrongWithAnEntry) {
  const auto general = [](const std::string& entries) {
    return refusal(file("real general", "2 3 2\n1 1 1\n\n" + entries));
  };
  EXPECT_EQ(general("0 1 1\n"), "line 5: the row is '0', but must be a whole number from 1 to 2");
  EXPECT_TRUE(has(general("1 4 1\n"), "line 5: the column is '4'"));
  EXPECT_TRUE(has(general("1.5 1 1\n"), "line 5: the row is '1.5'"));
  EXPECT_EQ(general("1 2 0,5\n"), "line 5: the value '0,5' is not a number");
  EXPECT_EQ(general("1 2\n"), "line 5: found 2 words, but expected 3: ROW COLUMN VALUE");
  EXPECT_EQ(general("1 2 1\n2 2 1\n"),
            "line 6: the file goes on after the 2 entries that line 2 declares");
  EXPECT_TRUE(has(refusal(file("real skew-symmetric", "2 2 1\n1 1 1\n")), "line 3: a skew"));
  EXPECT_TRUE(has(refusal(file("pattern symmetric", "2 2 2\n2 1\n1 2\n")),
                  "line 4: there are entries on both sides"));
}

TEST(MatrixMarket, AllocatesNothingThatAHeaderOnlyClaims) {
  EXPECT_EQ(refusal(file("pattern general", "9 9 2000000000\n1 1\n")),
            "line 3: the file ends after 1 of the 2000000000 entries that line 2 declares");
  const KeyFile keys = keys_of("2000000000 2000000000 3\n5 1\n2000000000 2000000000\n5 2\n");
  EXPECT_EQ(keys.matrix_lengths, (RowLengths{2, 1}));
  EXPECT_LT(keys.matrix_lengths.capacity(), 100U);
}

TEST(MatrixMarket, StartsAnErrorWithThePath) {
  EXPECT_TRUE(has(error_of([] { read_key_file("no/such.mtx"); }), "no/such.mtx: "));
}

TEST(MatrixKeys, KeepEmptyRowsAndRepeatedEntries) {
  const KeyFile keys = keys_of("4 9 3\n3 9\n1 5\n3 9\n");
  EXPECT_EQ(keys.key, KeyType::u32);
  EXPECT_EQ(keys.matrix_lengths, (RowLengths{1, 0, 2, 0}));
  EXPECT_EQ(keys.bits, (std::vector<std::uint64_t>{4, 8, 8}));
  EXPECT_TRUE(has(error_of([] { keys_of("4 9 0\n"); }), "some.mtx: it holds no entries"));
}

TEST(MatrixKeys, AreShuffledWithinTheirRows) {
  std::string body = "2 100 100\n";
  for (int column = 100; column > 0; --column) {
    body += (column > 50 ? "2 " : "1 ") + std::to_string(column) + "\n";
  }
  auto bits = keys_of(body).bits;
  for (const auto row : {bits.begin(), bits.begin() + 50}) {
    EXPECT_FALSE(std::is_sorted(row, row + 50));
    EXPECT_FALSE(std::is_sorted(row, row + 50, std::greater<>()));
    std::sort(row, row + 50);
  }
  std::vector<std::uint64_t> columns(100);
  std::iota(columns.begin(), columns.end(), 0);
  EXPECT_EQ(bits, columns);
}

TEST(MatrixKeys, HaveThePublishedRowsOfRealMatrices) {
  std::vector<std::string> notes;
  const std::vector<KeyFile> matrices = read_matrices(notes);
  if (matrices.empty()) {
    GTEST_SKIP() << notes.at(0);
  }
  const auto rajat = std::find_if(matrices.begin(), matrices.end(),
                                  [](const KeyFile& each) { return each.name == "rajat01.mtx"; });
  ASSERT_NE(rajat, matrices.end());
  EXPECT_EQ(rajat->bits.size(), 43250U);
  EXPECT_EQ(rajat->matrix_lengths.size(), 6833U);
  EXPECT_EQ(*std::max_element(rajat->matrix_lengths.begin(), rajat->matrix_lengths.end()), 1442);
}

}  // namespace
}  // namespace ordo_bench
