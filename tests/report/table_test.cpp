#include "report/table.hpp"

#include <gtest/gtest.h>

namespace wg::report {
namespace {

const Table hostile{.columns = {{"name"}, {"change", Align::right}},
                    .rows = {{{"=cmd|' /C calc'!A0"}, {"-0.5"}}, {{"<b>µ,\"x\"\x1b[2J"}, {"1"}}}};

TEST(Table, ACellIsNoFormulaInCsvButANumberStaysOne) {
  EXPECT_EQ(to_csv(hostile), "name,change\n'=cmd|' /C calc'!A0,-0.5\n\"<b>µ,\"\"x\"\"\\u001b[2J\",1\n");
}

TEST(Table, ACellIsNoMarkupInMarkdown) {
  EXPECT_EQ(to_markdown(hostile),
            "| name | change |\n|---|--:|\n| =cmd\\|' /C calc'!A0 | -0.5 |\n| \\<b\\>µ,\"x\"\\\\u001b\\[2J | 1 |\n");
}

TEST(Table, ColumnsLineUpByCharactersInTheTerminal) {
  EXPECT_EQ(to_terminal(hostile, false),
            "name                change\n"
            "=cmd|' /C calc'!A0    -0.5\n"
            "<b>µ,\"x\"\\u001b[2J        1\n");
}

}  // namespace
}  // namespace wg::report
