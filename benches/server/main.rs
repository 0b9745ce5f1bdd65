//! What the server costs, beside a webhook on the same stack that decides nothing. docs/performance.md has the method.

#[path = "../fleet.rs"]
mod fleet;

mod cpu;
mod latency;
mod load;
mod null_webhook;
mod overload;
mod reviews;
mod start;

/// The gate's own, for the null webhook.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if let [mode, rest @ ..] = arguments.as_slice()
        && mode == null_webhook::MODE
    {
        return null_webhook::serve(rest);
    }
    for (name, run) in
        [("cpu", cpu::run as fn()), ("latency", latency::run), ("start", start::run), ("overload", overload::run)]
    {
        if arguments.is_empty() || arguments.iter().any(|wanted| wanted == name) {
            run();
        }
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn report(figure: &str, value: String) {
    println!("{figure:<62} {value}");
}
