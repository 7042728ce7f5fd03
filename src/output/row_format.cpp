#include "src/output/row_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <regex>

#include "lib/step/pieces.h"

namespace tessera {
namespace {

using Type = RowFormat::Column::Type;

bool suits(Type type, const std::string& letters) {
  if (type == Type::real) return letters.find_first_of("efgEG") != std::string::npos;
  if (type == Type::big_integer) return letters == "ld" || letters == "lld";
  return letters == (type == Type::integer ? "d" : "s");
}

}  // namespace

std::optional<RowFormat> RowFormat::parse(const std::string& format, std::vector<Column> columns) {
  // Two digits of width and of precision bound the length of a field.
  static const std::regex conversion(
      R"(([^%]*)(%([-+ #0]*)(\d{0,2})(\.\d{1,2})?(l{0,2}[a-zA-Z])))");
  RowFormat parsed;
  auto rest = format.cbegin();
  for (Column& column : columns) {
    std::smatch parts;
    if (!std::regex_search(rest, format.cend(), parts, conversion,
                           std::regex_constants::match_continuous) ||
        !suits(column.type, parts[6]))
      return std::nullopt;
    parsed.fields_.push_back({parts[1], parts[2], std::move(column), parts.length(3) > 0,
                              std::stoul("0" + parts.str(4)),
                              parts[5].matched ? std::stoi(parts.str(5).substr(1)) : -1});
    rest = parts[0].second;
  }
  parsed.end_.assign(rest, format.cend());
  if (parsed.end_.find('%') != std::string::npos) return std::nullopt;
  return parsed;
}

void RowFormat::append(const double* row, std::string& text) const {
  for (const Field& field : fields_) {
    text += field.before;
    append(field, row[field.column.index], text);
  }
  text += end_;
}

void RowFormat::print(const double* values, int rows, int width, int cores,
                      std::vector<std::string>& pieces) const {
  constexpr int rows_per_thread = 1000;
  constexpr std::int64_t most_values = 1 << 20;
  const int threads = std::clamp(rows / rows_per_thread, 1, cores);
  const auto turns = static_cast<int>(1 + std::int64_t{rows} * width / threads / most_values);
  const Pieces share{rows, threads * turns};
  pieces.resize(share.count);
#pragma omp parallel for num_threads(threads)
  for (int piece = 0; piece < share.count; ++piece) {
    // Neighbouring strings share a cache line.
    std::string text = std::move(pieces[piece]);
    text.clear();
    for (std::int64_t row = share.begin(piece); row < share.end(piece); ++row)
      append(values + row * width, text);
    pieces[piece] = std::move(text);
  }
}

void RowFormat::append(const Field& field, double value, std::string& text) {
  std::array<char, 512> room;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing is slow
  char* const begin = room.data();
  const auto print = [&](auto argument) {
    const std::size_t length =
        std::snprintf(begin, room.size(), field.conversion.c_str(), argument);
    text.append(begin, std::min(length, room.size() - 1));
  };
  const auto convert = [&](auto... arguments) {
    const std::size_t length = std::to_chars(begin, begin + room.size(), arguments...).ptr - begin;
    if (length < field.width) text.append(field.width - length, ' ');
    text.append(begin, length);
  };
  const auto put_integer = [&](auto integer) {
    field.has_flags || field.precision >= 0 ? print(integer) : convert(integer);
  };
  const char letter = field.conversion.back();
  switch (field.column.type) {
    case Type::name:
      return print(field.column.names[static_cast<int>(value)].c_str());
    case Type::integer:
      return put_integer(static_cast<int>(value));
    case Type::big_integer:
      return put_integer(static_cast<std::int64_t>(value));
    default:
      if (field.has_flags || letter == 'E' || letter == 'G') return print(value);
      using std::chars_format;
      const chars_format style = letter == 'f' ? chars_format::fixed : chars_format::scientific;
      convert(value, letter == 'g' ? chars_format::general : style,
              field.precision >= 0 ? field.precision : 6);
  }
}

}  // namespace tessera
