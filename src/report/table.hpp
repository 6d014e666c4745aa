// A table of text, and its three renderings. Each keeps a cell's text from being read as markup, formula or escape.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wg::report {

enum class Align { left, right };
enum class Tone { plain, good, bad, doubtful };

struct Column {
  std::string title;
  Align align = Align::left;
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  // each as long as `columns`

  /// Removes the columns in which no row has text.
  void drop_empty_columns();
};

std::string to_terminal(const Table& table, bool colour);
std::string to_markdown(const Table& table);
std::string to_csv(const Table& table);

std::string markdown_text(std::string_view text);

/// Paragraphs and tables for people to read, in the terminal or as Markdown.
class Page {
 public:
  enum class Style { plain, colour, markdown };
  explicit Page(Style style) : style_(style) {}

  void heading(std::string_view text);
  void paragraph(std::string_view text, Tone tone = Tone::plain);
  void list(const std::vector<std::string>& items);
  void table(const Table& table);

  const std::string& text() const { return text_; }

 private:
  void add_block(const std::string& block);

  Style style_;
  std::string text_;
};

}  // namespace wg::report
