// How a file says which layers may compute in int8: its graph's metadata lists the names of their weights, as JSON.
// Each is made by Mul(Mul(Cast(codes), first scales), second scales). Other runtimes compute that, and stay in floats.
#pragma once

namespace pdopt::onnx {

inline constexpr const char* kInt8LayersEntry = "paddlejs-opt.int8-layers";

}  // namespace pdopt::onnx
