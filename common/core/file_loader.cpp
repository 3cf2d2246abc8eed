#include "core/file_loader.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/count_and_noun.hpp"
#include "formats/column_choice_error.hpp"
#include "formats/source.hpp"
#include "formats/sparse/loaded_matrix.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/columns.hpp"
#include "geometry/point_sets.hpp"

namespace gpuduel {
namespace {

/// Such as `read "x", "y" as points: 3 rows of f64, header on line 1`.
std::string what_was_read(const LoadedArray& loaded, const std::vector<std::string>& uses) {
  const Shape& shape = loaded.shape_as_read;
  const bool is_text = !loaded.column_labels.empty();
  std::string size = shape.empty() ? "1 value" : count_and_noun(shape[0], "row");
  if (shape.size() == 2 && !is_text) size += " and " + count_and_noun(shape[1], "column");
  if (shape.size() > 2) size = fmt::format("{} values", fmt::join(shape, "x"));
  return fmt::format("read {}as {}: {} of {}{}", is_text ? loaded.column_labels + " " : "",
                     fmt::join(uses, ", "), size, name_of(loaded.array.type()),
                     loaded.header_remark.empty() ? "" : ", " + loaded.header_remark);
}

/// A graph that is given as a list of whole numbers, each of which names another row of the list.
bool holds_links(const Algorithm& algorithm, const InputField& field) {
  return algorithm.count_edges && field.form == Form::list && field.type == ElementType::i32;
}

Index length_in_file(const LoadedArray& list) { return list.array.rows() + std::ssize(list.skipped_rows); }

/// `is_dropped` has a place for each row of the file, also for those that the reader has already skipped.
void drop_rows(LoadedArray& list, const std::vector<bool>& is_dropped) {
  formats::RowLines lines;
  list.array = with_element_type(list.array.type(), [&]<class T>(T) {
    const Array<T> all = list.array.as<T>();
    const Index width = all.size() / std::max<Index>(all.rows(), 1);
    Shape shape = all.shape();
    std::vector<T> kept;
    for (Index row = 0, index = 0; index < all.rows(); ++row) {
      if (std::ranges::binary_search(list.skipped_rows, row)) continue;
      if (is_dropped[row]) {
        --shape.front();
      } else {
        kept.insert(kept.end(), all.begin() + index * width, all.begin() + (index + 1) * width);
        if (const std::optional<Index> line = list.lines.line_of(index)) lines.add(*line, 1);
      }
      ++index;
    }
    return AnyArray(shape, std::move(kept));
  });
  list.lines = std::move(lines);
  list.shape_as_read = list.array.shape();
}

}  // namespace

void FileLoader::load_main_files(std::any& input) {
  std::vector<const InputField*> fields;
  std::vector<std::string> names;
  for (const InputField& field : algorithm_.inputs) {
    if (!field.option_help.empty()) continue;
    fields.push_back(&field);
    names.push_back(field.name);
  }
  const bool all_lists = std::ranges::all_of(
      fields, [](const InputField* field) { return field->form == Form::list && !field->set_matrix; });
  if (request_.files.size() == fields.size()) {
    std::vector<const InputField*> arrays;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i]->set_matrix) {
        load_matrix(input, *fields[i], request_.files[i]);
      } else {
        read(*fields[i], request_.files[i], request_.columns);
        arrays.push_back(fields[i]);
      }
    }
    if (!arrays.empty()) infer_dimensions(input, *arrays.front());
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      require_columns(files_[i], *arrays[i], input);
      if (holds_links(algorithm_, *arrays[i]) && !files_[i].loaded.skipped_rows.empty()) {
        throw InputError(files_[i].name +
                         ": --skip-missing would renumber the nodes that links lead to; write -1 for a root");
      }
    }
    if (all_lists) pair_rows();
    for (std::size_t i = 0; i < arrays.size(); ++i) arrays[i]->set(input, files_[i].loaded.array);
  } else if (request_.files.size() == 1 && all_lists) {
    load_columns(input, fields);
  } else {
    throw InputError(fmt::format("{} takes {} ({}), not {}", algorithm_.name,
                                 count_and_noun(std::ssize(fields), "file"), fmt::join(names, ", "),
                                 request_.files.size()));
  }
}

void FileLoader::load_named_files(std::any& input) {
  for (const auto& [name, path] : request_.named_files) {
    const auto field = std::ranges::find(algorithm_.inputs, name, &InputField::name);
    if (field == algorithm_.inputs.end())
      throw InputError(fmt::format("{} has no input '{}'", algorithm_.name, name));
    const File& file = read_named(*field, path);
    require_columns(file, *field, input);
    // A list or a grid has a value for each row or cell of the main file. A table, as of centres, has not.
    const InputField& first = algorithm_.inputs.front();
    if (field->form != Form::table && files_.size() == 2 && files_.front().uses == std::vector{first.name}) {
      pair_rows();
      first.set(input, files_.front().loaded.array);
    }
    field->set(input, file.loaded.array);
  }
}

FileLoader::File& FileLoader::read_named(const InputField& field, const std::string& path) {
  try {
    read(field, path, {});
  } catch (const formats::ColumnChoiceError& error) {
    throw InputError(fmt::format("{}. That does not apply to --{}, so save its values in a file of their own",
                                 error.what(), field.name));
  }
  File& file = files_.back();
  if (file.loaded.array.size() > 0) return file;
  // An empty input stands for one that was not given. Only a table, as of centres, may have any length.
  const std::string problem = fmt::format("{}: has no values for --{}", file.name, field.name);
  if (field.form != Form::table) throw InputError(problem);
  notes_.push_back(fmt::format("warning: {}, so that option has no effect", problem));
  return file;
}

void FileLoader::pair_rows() {
  if (request_.skip_missing) {
    skip_rows_jointly();
  } else {
    note_shifted_rows();
  }
}

void FileLoader::validate(const std::any& input) const {
  try {
    algorithm_.require_valid(input);
  } catch (const RowError& error) {
    const auto file = std::ranges::find_if(
        files_, [&](const File& each) { return std::ranges::count(each.uses, error.input()) > 0; });
    if (file == files_.end()) throw;
    const std::optional<Index> line = file->loaded.lines.line_of(error.row());
    throw InputError(fmt::format("{}, {} {}: {}", file->name, line ? "line" : "row",
                                 line.value_or(error.row()), error.problem()));
  }
}

std::vector<std::string> FileLoader::notes() const {
  std::vector<std::string> all = notes_;
  for (const File& file : files_) all.push_back(file.name + ": " + what_was_read(file.loaded, file.uses));
  return all;
}

ReadOptions FileLoader::options_for(const InputField& field, const std::vector<std::string>& columns) {
  return {.form = field.form,
          .columns = columns,
          .skip_missing = request_.skip_missing,
          .type = field.type ? field.type : request_.type,
          .on_note = [this](const std::string& note) { notes_.push_back(note); },
          .header = request_.header};
}

void FileLoader::load_matrix(std::any& input, const InputField& field, const std::string& path) {
  const auto [matrix, format] = formats::load_matrix(path, options_for(field, request_.columns));
  field.set_matrix(input, matrix);
  notes_.push_back(fmt::format("{}: read as {}: {}, {} and {}, from {}", formats::name_of_file(path),
                               field.name, count_and_noun(matrix.rows(), "row"),
                               count_and_noun(matrix.columns(), "column"),
                               count_and_noun(matrix.entries(), "entry", "entries"), format));
}

FileLoader::File& FileLoader::read(const InputField& field, const std::string& path,
                                   const std::vector<std::string>& columns) {
  const ReadOptions options = options_for(field, columns);
  files_.push_back(
      {.name = formats::name_of_file(path), .uses = {field.name}, .loaded = load_array(path, options)});
  File& file = files_.back();
  if (field.form == Form::table && columns.empty()) follow_order_of_first(file);
  return file;
}

void FileLoader::infer_dimensions(std::any& input, const InputField& field) const {
  const Option* const dimensions = dimensions_option_for(algorithm_, field);
  if (dimensions == nullptr || !dimensions->get(input).empty()) return;
  const auto is_mesh_in_3d = [](const File& file) {
    return file.loaded.is_mesh && file.loaded.array.columns() == 3;
  };
  if (request_.columns.size() == 3 || std::ranges::any_of(files_, is_mesh_in_3d)) dimensions->set(input, "3");
}

void FileLoader::require_columns(const File& file, const InputField& field, const std::any& input) const {
  const AnyArray& array = file.loaded.array;
  const Index wanted = columns_wanted(algorithm_, field, input);
  if (wanted == 0 || array.size() == 0 || array.columns() == wanted) return;
  const Option* const dimensions = dimensions_option_for(algorithm_, field);
  const bool may_be_3d = array.columns() == 3 && dimensions != nullptr && dimensions->get(input).empty();
  throw InputError(fmt::format("{}: {} needs {} numeric columns, not {}; --columns chooses them{}", file.name,
                               algorithm_.name, wanted, array.columns(),
                               may_be_3d ? ", and --dimensions 3 takes all three as x, y and z" : ""));
}

/// One table stands for several lists.
void FileLoader::load_columns(std::any& input, const std::vector<const InputField*>& fields) {
  InputField together = *fields.front();
  together.form = Form::table;
  together.columns = std::ssize(fields);
  File& file = read(together, request_.files.front(), request_.columns);
  require_columns(file, together, input);
  file.uses.clear();
  const AnyArray& table = file.loaded.array;
  for (Index column = 0; column < together.columns; ++column) {
    file.uses.push_back(fields[column]->name);
    fields[column]->set(input, formats::columns_of(table, {column}).reshaped({table.rows()}));
  }
}

/// Where two tables have the same names in another order, the names say which coordinates belong together.
void FileLoader::follow_order_of_first(File& file) {
  const LoadedArray& first = files_.front().loaded;
  const std::vector<std::string>& names = file.loaded.column_names;
  if (!std::ranges::is_permutation(names, first.column_names, formats::equal_in_any_case) ||
      std::ranges::equal(names, first.column_names, formats::equal_in_any_case)) {
    return;
  }
  std::vector<Index> order;
  for (const std::string& wanted : first.column_names) {
    Index column = 0;
    while (!formats::equal_in_any_case(names[column], wanted) || std::ranges::count(order, column) > 0)
      ++column;
    order.push_back(column);
  }
  file.loaded.array = formats::columns_of(file.loaded.array, order);
  file.loaded.column_labels = first.column_labels;
  notes_.push_back(fmt::format("{}: its columns are taken in the order that they have in {}", file.name,
                               files_.front().name));
}

/// A spreadsheet saves an empty cell of its only column as a blank line. Passing over those shifts the rows.
void FileLoader::note_shifted_rows() {
  const formats::RowLines& ours = files_.front().loaded.lines;
  for (const File& file : files_) {
    const formats::RowLines& theirs = file.loaded.lines;
    if (ours.row_count() != theirs.row_count() || (!ours.has_gaps() && !theirs.has_gaps())) continue;
    const auto line = [](const formats::RowLines& lines, Index row) {
      return lines.line_of(row).value_or(0);
    };
    for (Index row = 1; row < ours.row_count(); ++row) {
      if (line(ours, row) - line(ours, 0) == line(theirs, row) - line(theirs, 0)) continue;
      notes_.push_back(fmt::format(
          "warning: line {} of {} is paired with line {} of {}; if blank lines are missing values, give "
          "--skip-missing",
          line(ours, row), files_.front().name, line(theirs, row), file.name));
      break;
    }
  }
}

/// Lists of one length are paired row by row, so a row that one of them lacks must leave them all.
void FileLoader::skip_rows_jointly() {
  const File& first = files_.front();
  if (files_.size() == 1) return;
  std::vector<bool> is_dropped(length_in_file(first.loaded));
  for (const File& file : files_) {
    if (length_in_file(file.loaded) != std::ssize(is_dropped)) {
      if (file.loaded.array.rows() != first.loaded.array.rows()) return;  // The algorithm judges that.
      throw InputError(fmt::format("{} has {} rows and {} has {}, so --skip-missing cannot pair them",
                                   first.name, is_dropped.size(), file.name, length_in_file(file.loaded)));
    }
    for (const Index row : file.loaded.skipped_rows) is_dropped[row] = true;
  }
  const Index dropped_count = std::count(is_dropped.begin(), is_dropped.end(), true);
  for (File& file : files_) {
    const Index more = dropped_count - std::ssize(file.loaded.skipped_rows);
    if (more == 0) continue;
    drop_rows(file.loaded, is_dropped);
    notes_.push_back(
        fmt::format("{}: rows with a missing value in another file are skipped, {} in all", file.name, more));
  }
}

}  // namespace gpuduel
