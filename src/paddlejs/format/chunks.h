// The weight files: the weights one after another, as float32 unless they are packed, and found by position alone.
#pragma once

#include "ir/model.h"
#include "packing/stored_tensor.h"
#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

std::string chunk_name(const std::string& folder, int64_t number);
// The chunk files beside the model, in order. The oldest models count from 0.
std::vector<std::string> find_chunks(const InputFiles& files, const std::string& folder);

inline bool is_chunked(const Var& var) { return var.persistable && !var.data; }

// The bytes that the chunks must hold.
int64_t chunked_bytes(const Document& document);

// The chunked weights in order, as the files have them. The chunks must hold exactly their bytes.
Result<std::vector<StoredTensor>> read_stored(const InputFiles& files, const std::string& folder,
                                              const Document& document, Diagnostics& diagnostics);
// Gives those weights their data.
Status read_chunks(const InputFiles& files, const std::string& folder, Document& document, Diagnostics& diagnostics);

// Gives chunk_1.dat, chunk_2.dat and so on.
OutputFiles cut_into_chunks(const std::vector<Bytes>& weights, int64_t chunk_bytes);
OutputFiles write_chunks(const Document& document, int64_t chunk_bytes);

}  // namespace pdopt::paddlejs
