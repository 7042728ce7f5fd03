#pragma once

#include <vector>

#include "lib/runtime/kernel.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {

template <class Out, class In, class Function>
struct MapKernel {
  Function function;
  const In* in;
  Out* out;

  TESSERA_DEVICE void operator()(int index) const { out[index] = function(in[index]); }
};

// Calls a device function on each input, so that a GPU's own arithmetic is what gets tested.
template <class Out, class In, class Function>
std::vector<Out> map_on_device(Runtime& runtime, const std::vector<In>& inputs,
                               const Function& function) {
  Buffer<In> in(runtime.device, "inputs");
  Buffer<Out> out(runtime.device, "outputs", inputs.size());
  in.upload(runtime.stream, inputs);
  for_each(runtime.stream, static_cast<int>(inputs.size()),
           MapKernel<Out, In, Function>{function, in.data(), out.data()});
  return out.download(runtime.stream, inputs.size());
}

}  // namespace tessera::test
