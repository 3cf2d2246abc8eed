#include <new>
#include <numeric>
#include <utility>
#include <vector>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "core/host_memory.hpp"
#include "formats/arrays/npy.hpp"
#include "formats/gzip.hpp"
#include "formats/images/images.hpp"
#include "formats/meshes/meshes.hpp"
#include "formats/sparse/dimacs.hpp"
#include "formats/sparse/edge_list.hpp"
#include "formats/sparse/loaded_matrix.hpp"
#include "formats/sparse/matrix_market.hpp"
#include "formats/text/encoding.hpp"
#include "formats/text/tsplib.hpp"
#include "formats/zip_archive.hpp"

namespace gpuduel {
namespace formats {
namespace {

SparseMatrix numbered_from_one(const SparseMatrix& matrix, const Source& source) {
  source.require_memory(8 * static_cast<double>(matrix.rows()), "numbering its rows");
  std::vector<std::int64_t> ids(matrix.rows());
  std::iota(ids.begin(), ids.end(), 1);
  return matrix.with_ids(std::move(ids));
}

LoadedMatrix decode_unpacked(std::string bytes, const Source& source) {
  if (bytes.starts_with(npy_magic) || bytes.starts_with(zip_magic))
    return read_edge_list(std::move(bytes), source);
  if (bytes.starts_with(png_magic) || bytes.starts_with(jpeg_magic) || is_netpbm(bytes))
    source.fail("is an image, not a sparse matrix or a graph");
  if (is_ply(bytes)) source.fail("is a mesh, not a sparse matrix or a graph");
  std::string text = to_utf8(std::move(bytes), source);
  if (is_obj(text, source)) source.fail("is a mesh, not a sparse matrix or a graph");
  if (is_tsplib(text)) source.fail("is a TSPLIB file, not a sparse matrix or a graph");
  const bool is_market = is_matrix_market(text, source);
  if (!is_market && !is_dimacs(text) && !starts_with_dimacs_edge(text))
    return read_edge_list(std::move(text), source);

  const ReadOptions& options = source.options();
  if (!options.columns.empty()) source.fail("is not a table, so --columns does not go with it");
  LoadedMatrix loaded = is_market ? read_matrix_market(text, source) : read_dimacs(text, source);
  loaded.matrix = numbered_from_one(loaded.matrix, source);
  return loaded;
}

}  // namespace

LoadedMatrix decode_matrix(std::string bytes, const Source& source) {
  if (bytes.starts_with(gzip_magic)) bytes = gunzip(bytes, source);
  if (bytes.empty()) source.fail("the file is empty");
  try {
    return decode_unpacked(std::move(bytes), source);
  } catch (const Unsupported& too_large) {
    source.fail(too_large.what());
  }
}

LoadedMatrix load_matrix(const std::string& path, const ReadOptions& options) {
  const FloatMode plain_ieee(Subnormals::keep);
  const Source source(path, options);
  try {
    return decode_matrix(read_bytes(path, source), source);
  } catch (const std::bad_alloc& error) {
    source.fail(explain(error));
  }
}

}  // namespace formats

SparseMatrix read_sparse_matrix(const std::string& path, const ReadOptions& options) {
  return formats::load_matrix(path, options).matrix;
}

}  // namespace gpuduel
