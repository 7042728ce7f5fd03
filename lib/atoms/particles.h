#pragma once

namespace tessera {

// What an integrator moves, or a temperature counts. All but points also rotate.
enum class Particles { points, ellipsoids, spheres };

}  // namespace tessera
