#include "sparse/matrix.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "core/capacity.hpp"
#include "core/count_and_noun.hpp"
#include "core/host_memory.hpp"
#include "sparse/edges.hpp"

namespace gpuduel {
namespace detail {

/// A value that is given, or else made when it is first needed.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(std::optional<T> given) : value_(std::move(given)) {}

  template <class Make>
  const T& get(const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_ = make();
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
};

struct SparseStorage {
  struct Parts {
    Index columns = 0;
    Array<std::int32_t> starts{0};
    Array<std::int32_t> indices;
    // Each is unset until it is known.
    std::optional<Array<float>> values;
    std::optional<Array<std::int64_t>> ids;
    std::optional<bool> is_symmetric;
  };

  explicit SparseStorage(Parts parts) : given(std::move(parts)) {}

  static SparseMatrix matrix_from(Parts parts) {
    return SparseMatrix(std::make_shared<SparseStorage>(std::move(parts)));
  }
  static Parts parts_of(const SparseMatrix& matrix) { return matrix.storage_->given; }

  const Parts given;
  Lazy<Array<float>> values{given.values};
  Lazy<Array<std::int64_t>> ids{given.ids};
  Lazy<bool> is_symmetric{given.is_symmetric};
  Lazy<bool> has_self_loops;
  Lazy<SparseMatrix> edges;
  Lazy<SparseMatrix> reversed;
  Lazy<SparseMatrix> undirected;
  Lazy<SparseMatrix> without_self_loops;
};

}  // namespace detail

namespace {

using Storage = detail::SparseStorage;

struct PlacedEntry {
  std::int32_t column;
  /// Keeps duplicates in the order given, in which they are added.
  std::int32_t place;
  double value;
};

template <class T>
Array<T> blank_list(Index size) {
  return Array<T>(AnyArray::shape_only(element_type_of<T>, {size}));
}

bool is_only_a_form(const SparseMatrix& matrix) { return !has_values(matrix.starts()); }

void require_valid_rows(Index columns, const Array<std::int32_t>& starts,
                        const Array<std::int32_t>& indices) {
  if (starts.size() == 0 || starts[0] != 0 || starts[starts.size() - 1] != indices.size() ||
      !std::ranges::is_sorted(starts)) {
    throw InputError(
        fmt::format("the starts of rows must go from 0 to the {} entries, and never fall", indices.size()));
  }
  for (Index row = 0; row + 1 < starts.size(); ++row) {
    for (Index entry = starts[row]; entry < starts[row + 1]; ++entry) {
      if (indices[entry] < 0 || indices[entry] >= columns)
        throw InputError(
            fmt::format("row {} has the column {}, of {} columns", row, indices[entry], columns));
      if (entry > starts[row] && indices[entry] <= indices[entry - 1])
        throw InputError(fmt::format("the columns of row {} must rise", row));
    }
  }
}

/// Going down the rows meets each column's entries in order, and they must spell out that column's own row.
bool every_edge_has_its_reverse(const SparseMatrix& matrix) {
  if (matrix.rows() != matrix.columns()) return false;
  const Array<std::int32_t>& starts = matrix.starts();
  const Array<std::int32_t>& indices = matrix.indices();
  std::vector<std::int32_t> places = starts.to_vector();
  for (Index from = 0; from < matrix.rows(); ++from) {
    for (const std::int32_t to : matrix.row(from)) {
      if (places[to] == starts[to + 1] || indices[places[to]] != from) return false;
      ++places[to];
    }
  }
  return true;
}

bool has_a_self_loop(const SparseMatrix& graph) {
  for (Index node = 0; node < graph.rows(); ++node) {
    if (std::ranges::binary_search(graph.row(node), node)) return true;
  }
  return false;
}

SparseMatrix with_ids_of(const SparseMatrix& original, const SparseMatrix& derived) {
  const auto ids = Storage::parts_of(original).ids;
  return ids ? derived.with_ids(*ids) : derived;
}

/// The same edges, with ones as their values.
SparseMatrix edges_of(const SparseMatrix& graph, Storage& storage) {
  if (!storage.given.values || is_only_a_form(graph)) return graph;
  return storage.edges.get([&] {
    Storage::Parts parts = storage.given;
    parts.values.reset();
    parts.is_symmetric = graph.is_symmetric();
    return Storage::matrix_from(std::move(parts));
  });
}

SparseMatrix drop_self_loops(const SparseMatrix& graph) {
  std::vector<std::int32_t> starts(graph.rows() + 1);
  sparse::for_each_row(graph.starts().values(), [&](Index node) {
    const auto row = graph.row(node);
    starts[node + 1] =
        static_cast<std::int32_t>(row.size()) - (std::ranges::binary_search(row, node) ? 1 : 0);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::int32_t> indices(starts.back());
  sparse::for_each_row(starts, [&](Index node) {
    std::ranges::remove_copy(graph.row(node), indices.data() + starts[node], node);
  });
  return sparse::adopt(graph.rows(), std::move(starts), std::move(indices), graph.is_symmetric());
}

}  // namespace

SparseMatrix::SparseMatrix() : storage_(std::make_shared<Storage>(Storage::Parts{})) {}
SparseMatrix::SparseMatrix(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}

SparseMatrix::SparseMatrix(Index columns, Array<std::int32_t> starts, Array<std::int32_t> indices,
                           Array<float> values) {
  sparse::require_countable(static_cast<double>(columns), "columns");
  if (starts.rank() != 1 || indices.rank() != 1 || values.rank() != 1)
    throw InputError("a sparse matrix's starts, indices and values must be lists");
  require_valid_rows(columns, starts, indices);
  if (values.size() != 0 && values.size() != indices.size())
    throw InputError(fmt::format("the matrix has {}, but {}",
                                 count_and_noun(indices.size(), "index", "indices"),
                                 count_and_noun(values.size(), "value")));
  Storage::Parts parts{.columns = columns, .starts = std::move(starts), .indices = std::move(indices)};
  if (values.size() != 0) parts.values = std::move(values);
  storage_ = std::make_shared<Storage>(std::move(parts));
}

SparseMatrix SparseMatrix::from_entries(Index rows, Index columns, std::span<const Entry> entries) {
  const FloatMode same_everywhere(Subnormals::keep);
  sparse::require_countable(static_cast<double>(rows), "rows");
  sparse::require_countable(static_cast<double>(columns), "columns");
  sparse::require_countable(static_cast<double>(entries.size()), "entries");
  require_host_memory(8 * static_cast<double>(rows) + 24 * static_cast<double>(entries.size()),
                      fmt::format("a matrix of {} rows and {} entries", rows, entries.size()));

  std::vector<std::int32_t> starts(rows + 1);
  for (const Entry& entry : entries) {
    if (entry.row < 0 || entry.row >= rows || entry.column < 0 || entry.column >= columns) {
      throw InputError(fmt::format("the entry ({}, {}) is outside {} and {}", entry.row, entry.column,
                                   count_and_noun(rows, "row"), count_and_noun(columns, "column")));
    }
    ++starts[entry.row + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<PlacedEntry> placed(entries.size());
  std::vector<std::int32_t> places = starts;
  for (const Entry& entry : entries) {
    const std::int32_t place = places[entry.row]++;
    placed[place] = {entry.column, place, entry.value};
  }
  sparse::for_each_row(starts, [&](Index row) {
    std::ranges::sort(placed.data() + starts[row], placed.data() + starts[row + 1], {},
                      [](const PlacedEntry& entry) { return std::pair(entry.column, entry.place); });
  });

  std::vector<std::int32_t> indices;
  std::vector<float> values;
  indices.reserve(placed.size());
  values.reserve(placed.size());
  for (Index row = 0, next = 0; row < rows; ++row) {
    while (next < starts[row + 1]) {
      PlacedEntry sum = placed[next++];
      while (next < starts[row + 1] && placed[next].column == sum.column) sum.value += placed[next++].value;
      indices.push_back(sum.column);
      values.push_back(static_cast<float>(sum.value));
    }
    starts[row + 1] = static_cast<std::int32_t>(indices.size());
  }
  return Storage::matrix_from({.columns = columns,
                               .starts = std::move(starts),
                               .indices = std::move(indices),
                               .values = Array<float>(std::move(values))});
}

Index SparseMatrix::rows() const { return starts().size() - 1; }
Index SparseMatrix::columns() const { return storage_->given.columns; }
Index SparseMatrix::entries() const { return indices().size(); }
const Array<std::int32_t>& SparseMatrix::starts() const { return storage_->given.starts; }
const Array<std::int32_t>& SparseMatrix::indices() const { return storage_->given.indices; }

const Array<float>& SparseMatrix::values() const {
  return storage_->values.get([&] { return Array<float>(std::vector<float>(entries(), 1)); });
}

std::span<const std::int32_t> SparseMatrix::row(Index row) const {
  const auto bounds = starts().values();
  return indices().values().subspan(bounds[row], bounds[row + 1] - bounds[row]);
}

const Array<std::int64_t>& SparseMatrix::ids() const {
  return storage_->ids.get([&] {
    std::vector<std::int64_t> ids(rows());
    std::iota(ids.begin(), ids.end(), 0);
    return Array<std::int64_t>(std::move(ids));
  });
}

SparseMatrix SparseMatrix::with_ids(Array<std::int64_t> ids) const {
  if (ids.shape() != Shape{rows()})
    throw InputError(fmt::format("{} rows need a list of as many ids, not {}", rows(), ids.size()));
  Storage::Parts parts = storage_->given;
  parts.ids = std::move(ids);
  return Storage::matrix_from(std::move(parts));
}

bool SparseMatrix::is_symmetric() const {
  return storage_->is_symmetric.get([&] { return every_edge_has_its_reverse(*this); });
}

SparseMatrix SparseMatrix::reversed() const {
  sparse::require_square(*this);
  if (is_symmetric() || is_only_a_form(*this)) return edges_of(*this, *storage_);
  return storage_->reversed.get([&] {
    const sparse::GraphPlan plan{rows(), rows(), static_cast<double>(entries()), false};
    return with_ids_of(*this, sparse::build_graph(plan, [&](Index from, const auto& add) {
      for (const std::int32_t to : row(from)) add(to, from);
    }));
  });
}

SparseMatrix SparseMatrix::undirected() const {
  sparse::require_square(*this);
  if (is_symmetric()) return edges_of(*this, *storage_);
  return storage_->undirected.get([&] {
    const sparse::GraphPlan plan{rows(), rows(), 2 * static_cast<double>(entries()), true};
    return with_ids_of(*this, sparse::build_graph(plan, [&](Index from, const auto& add) {
      for (const std::int32_t to : row(from)) {
        add(from, to);
        add(to, from);
      }
    }));
  });
}

SparseMatrix SparseMatrix::without_self_loops() const {
  sparse::require_square(*this);
  // A form is always taken from the matrix that the job will be given, so it has lost its loops already.
  if (is_only_a_form(*this) || !storage_->has_self_loops.get([&] { return has_a_self_loop(*this); }))
    return edges_of(*this, *storage_);
  return storage_->without_self_loops.get([&] { return with_ids_of(*this, drop_self_loops(*this)); });
}

namespace sparse {

void require_countable(double count, const char* things) {
  if (count < 0 || count > largest_count)
    throw InputError(fmt::format("a sparse matrix has 0 to {} {}, not {:.0f}", largest_count, things, count));
}

void require_square(const SparseMatrix& graph) {
  if (graph.rows() == graph.columns()) return;
  throw InputError(fmt::format("a graph's matrix must be square, but this has {} and {}",
                               count_and_noun(graph.rows(), "row"),
                               count_and_noun(graph.columns(), "column")));
}

SparseMatrix adopt(Index columns, std::vector<std::int32_t> starts, std::vector<std::int32_t> indices,
                   std::optional<bool> is_symmetric) {
  return Storage::matrix_from({.columns = columns,
                               .starts = std::move(starts),
                               .indices = std::move(indices),
                               .is_symmetric = is_symmetric});
}

SparseMatrix with_values(const SparseMatrix& matrix, Array<float> values) {
  Storage::Parts parts = Storage::parts_of(matrix);
  parts.values = std::move(values);
  return Storage::matrix_from(std::move(parts));
}

SparseMatrix form_of(const SparseMatrix& matrix) {
  return Storage::matrix_from({.columns = matrix.columns(),
                               .starts = blank_list<std::int32_t>(matrix.rows() + 1),
                               .indices = blank_list<std::int32_t>(matrix.entries()),
                               .values = blank_list<float>(matrix.entries()),
                               .ids = blank_list<std::int64_t>(matrix.rows()),
                               .is_symmetric = matrix.is_symmetric()});
}

bool have_one_form(const SparseMatrix& first, const SparseMatrix& second) {
  const auto form = [](const SparseMatrix& matrix) {
    return std::tuple(matrix.rows(), matrix.columns(), matrix.entries(), matrix.is_symmetric());
  };
  return form(first) == form(second);
}

void for_each_row(std::span<const std::int32_t> starts, const std::function<void(Index row)>& body) {
  const Index rows = std::ssize(starts) - 1;
  // A row's place in the work is the number of rows and entries before it.
  const auto first_row_from = [&](Index place) {
    const auto is_earlier = [&](const std::int32_t& start) {
      return (&start - starts.data()) + start < place;
    };
    return std::ranges::partition_point(starts, is_earlier) - starts.begin();
  };
  parallel_for(rows + starts.back(), 16, [&](Index begin, Index end) {
    for (Index row = first_row_from(begin), last = first_row_from(end); row < last; ++row) body(row);
  });
}

}  // namespace sparse
}  // namespace gpuduel
