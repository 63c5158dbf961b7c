//! The list of samplers.

/// Calls `$callback!` with every sampler.
///
/// A row is `name(parameter: rule, ...) = check, draws, draws with gradients;` under its
/// documentation. A parameter may have a default, as in `scale = 1.0: rule`. The rule completes
/// "scale must be ...", and the check reports the first parameter that breaks its rule.
#[macro_export]
macro_rules! for_each_sampler {
    ($callback:ident) => {
        $callback! {
            /// Uniform draws from `[0, 1)`, with 53 random bits.
            random() = Nothing, uniform::Random, Random;

            /// Uniform draws from `[low, high)`.
            uniform(low = 0.0: "finite", high = 1.0: "finite and at least low")
                = FiniteInterval, uniform::Uniform, UniformWithGrad;

            /// Normal draws of mean 0 and standard deviation 1, by the ziggurat.
            standard_normal() = Nothing, normal::StandardNormal, StandardNormal;

            /// Normal draws of mean `loc` and standard deviation `scale`.
            normal(loc = 0.0: "finite", scale = 1.0: "finite and non-negative")
                = LocationAndScale, normal::Normal, NormalWithGrad;

            /// Gamma draws of unit scale, by the method of Marsaglia and Tsang (2000).
            ///
            /// Shape 0 gives 0. A draw that underflows is the least positive normal number, and its
            /// gradient is biased: at shapes below about 0.02 (0.2 in `f32`), use `loggamma`.
            standard_gamma(shape: "finite and non-negative")
                = NonNegative, gamma::StandardGamma, StandardGammaWithGrad;

            /// Gamma draws of mean `shape * scale`.
            ///
            /// A shape or scale of 0 gives 0. A draw that underflows after scaling is the least
            /// positive normal number, and its gradients are biased: see `loggamma`.
            gamma(shape: "finite and non-negative", scale = 1.0: "finite and non-negative")
                = BothNonNegative, gamma::Gamma, GammaWithGrad;

            /// The logarithms of gamma draws of unit scale, right where the draws would underflow.
            ///
            /// Shape 0 gives `-inf`. At any other shape a logarithm or gradient that would overflow is
            /// the largest finite number of its sign.
            loggamma(shape: "finite and non-negative")
                = NonNegative, gamma::Loggamma, LoggammaWithGrad;
        }
    };
}
