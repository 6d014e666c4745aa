#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/error.hpp"
#include "support/json_fields.hpp"
#include "support/text.hpp"

namespace wg::json {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

auto refuses(const std::string& words) { return ThrowsMessage<InputError>(HasSubstr(words)); }

TEST(Json, AnyStringsAndDoublesSurviveARoundTrip) {
  EXPECT_TRUE(rc::check([](const std::vector<std::string>& strings, const std::vector<double>& numbers) {
    std::vector<std::string> valid = strings;
    for (std::string& each : valid) each = text::valid_utf8(each);
    RC_ASSERT(from_text<std::vector<std::string>>(to_text(strings, 1)) == valid);
    RC_ASSERT(from_text<std::vector<double>>(to_text(numbers)) == numbers);
  }));
}

TEST(Json, ASyntaxErrorNamesItsLineDespiteEscapedNewlines) {
  EXPECT_THAT([] { Document("{\"a\": \"x\\n\\ny\",\n\"b\": tru}"); }, refuses("line 2"));
  EXPECT_THAT([] { Document("{\"a\": [1, 2"); }, refuses("cut short"));
}

TEST(Json, DeepNestingIsRefused) {
  EXPECT_THAT([] { Document(std::string(100000, '[')); }, refuses("Nested over 100 deep"));
}

TEST(Json, BareNanIsANumber) { EXPECT_TRUE(std::isnan(Document(R"({"a": NaN})").root()["a"].number())); }

TEST(Json, ATypeErrorNamesItsPathEvenInAStreamedArray) {
  const Streaming streaming{.wanted = [](std::string_view path) { return path == "data.rows"; },
                            .take =
                                [](std::string_view, Value root, Value row) {
                                  EXPECT_EQ(root["version"].integer(), 7);
                                  for (const Value cell : row["cells"].elements()) cell.number();
                                }};
  const auto* text = R"({"version": 7, "data": {"rows": [{"cells": [1]}, {"cells": []}, {"cells": [2, "x"]}]}})";
  EXPECT_THAT([&] { Document(text, streaming); }, refuses("data.rows[2].cells[1]: expected a number, found a string"));
}

TEST(Json, OuterValuesGetALineEach) {
  Writer out(2);
  out.begin_object().key("a").begin_array().begin_array().integer(1).integer(2).end_array().null().end_array();
  out.key("b").begin_array().end_array().end_object();
  EXPECT_EQ(out.finish(), "{\n  \"a\":[\n    [1,2],\n    null\n  ],\n  \"b\":[]\n}\n");
}

}  // namespace
}  // namespace wg::json
