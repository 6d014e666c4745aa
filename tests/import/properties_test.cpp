#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <numeric>
#include <random>

#include "import/case_set.hpp"
#include "import/load.hpp"
#include "import/numeral.hpp"
#include "import/tables/scanner.hpp"
#include "results/summary.hpp"
#include "support/error.hpp"

namespace wg::import {
namespace {

std::string grouped(std::string digits, std::string_view separator) {
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(static_cast<std::size_t>(at), separator);
  return digits;
}

std::string random_text(std::mt19937& random, std::string_view alphabet) {
  std::string text(random() % 4, ' ');
  for (char& c : text) c = alphabet[random() % alphabet.size()];
  return text;
}

TEST(Numeral, ReadsToTheSameDoubleInEveryLocale) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string whole = std::to_string(random() >> (10 + random() % 54));
    const std::string decimals = std::to_string(random() >> (random() % 64));
    const double expected = std::strtod((whole + "." + decimals).c_str(), nullptr);
    for (const auto& [separator, mark] :
         {std::pair{"", "."}, {"", ","}, {",", "."}, {".", ","}, {" ", ","}, {"'", "."}}) {
      const std::string spelt = grouped(whole, separator) + mark + decimals;
      ASSERT_EQ(read_numeral(spelt).value_or(Numeral{.value = -1}).value, expected) << spelt;
    }
  }
}

TEST(Numeral, IsAmbiguousOnlyWhereItCouldBeAGroupOfThousands) {
  for (const char* doubtful : {"1.234", "123,456"}) EXPECT_TRUE(read_numeral(doubtful)->ambiguous) << doubtful;
  for (const char* plain : {"0.234", "1234.567", "1.2345", "1,234,567"})
    EXPECT_FALSE(read_numeral(plain)->ambiguous) << plain;
  for (const char* other : {"", ".", "1,2,3", "1.2.3", "12 34", "--1", "1,234.5.6"})
    EXPECT_FALSE(read_numeral(other)) << other;
}

TEST(Scanner, ReturnsAnyQuotedTextAsItWas) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const std::vector<std::string> written{random_text(random, "a,\"\n\r;"), random_text(random, "a,\"\n\r;")};
    std::string line;
    for (const std::string& cell : written) {
      line += line.empty() ? "\"" : ",\"";
      for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
      line += '"';
    }
    Scanner scanner(line, 0, ',');
    Cells cells;
    ASSERT_TRUE(scanner.next(cells));
    ASSERT_EQ(std::vector<std::string>(cells.begin(), cells.end()), written);
    ASSERT_FALSE(scanner.next(cells));
  }
}

TEST(CaseSet, GivesEachIdTheMeanOfItsOwnRowsAndRefusesAClash) {
  std::mt19937 random(3);
  CaseSet cases;
  std::map<std::string, std::pair<std::string, std::vector<double>>> expected;
  for (int row = 0; row < 20'000; ++row) {
    const std::array parts{random_text(random, "ab/[="), random_text(random, "a/"), random_text(random, "1]")};
    const std::array<Axis, 1> axes{{{.name = "a", .value = parts[2]}}};
    const Identity identity{.benchmark = parts[0], .variant = parts[1], .axes = axes};
    const std::string spelt = parts[0] + "|" + parts[1];
    auto& [first, values] =
        expected.try_emplace(results::id(parts[0], parts[1], {{"a", parts[2]}}), spelt, 0).first->second;
    if (first == spelt) {
      cases.open(identity).add_value(values.emplace_back(row));
    } else {
      ASSERT_THROW(cases.open(identity), InputError);
    }
  }
  const results::Run run = cases.finish({});
  ASSERT_EQ(run.cases.size(), expected.size());
  for (const results::Case& measured : run.cases) {
    const std::vector<double>& values = expected.at(id(measured)).second;
    ASSERT_DOUBLE_EQ(time_of(measured).value_or(-1),
                     std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()));
  }
}

TEST(PlainTable, VeryManyRepetitionsKeepTheirMeanAndSpreadInOneRound) {
  constexpr int pairs = 60'000;
  std::string table = "n,time_us\n";
  for (int pair = 0; pair < pairs; ++pair) table += "8,1.5\n8,2.5\n";
  const results::Case measured = load_bytes(table, "table").cases.at(0);
  ASSERT_EQ(measured.rounds.size(), 1);
  EXPECT_EQ(measured.rounds[0].busy.samples_ns.size(), 2 * pairs);
  EXPECT_NEAR(measured.rounds[0].busy.mean, 2e-6, 1e-15);
  EXPECT_NEAR(measured.rounds[0].busy.sd.value_or(0), 0.5e-6, 1e-11);
}

}  // namespace
}  // namespace wg::import
