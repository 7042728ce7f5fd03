#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tessera {

// A printf format for one row of a dump, taken apart once. It gives the same bytes as snprintf(),
// several times faster, and from any number of threads.
class RowFormat {
 public:
  // What one conversion prints: a number of the row, or the name that it is the index of.
  struct Column {
    enum class Type { integer, big_integer, real, name };
    int index;
    Type type;
    std::vector<std::string> names = {};
  };

  // Nothing unless the format has one plain conversion of the right type for each column.
  static std::optional<RowFormat> parse(const std::string& format, std::vector<Column> columns);

  void append(const double* row, std::string& text) const;
  // Fills some pieces of text, on up to `cores` threads. The length of each fits an int.
  void print(const double* values, int rows, int width, int cores,
             std::vector<std::string>& pieces) const;

 private:
  struct Field {
    std::string before;
    std::string conversion;  // as written
    Column column;
    bool has_flags;
    std::size_t width;
    int precision;  // -1 if there is none
  };

  static void append(const Field& field, double value, std::string& text);

  std::vector<Field> fields_;
  std::string end_;
};

}  // namespace tessera
