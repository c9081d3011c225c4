package haizea.server;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.LimitOptions;
import haizea.config.options.Options;
import haizea.config.options.ServerOptions;
import haizea.core.lease.Site;
import haizea.core.policy.Limits;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.ExplainedException;
import haizea.server.http.ServerCertificate;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes the settings that a running server can change: its certificate, its limits and its groups. */
final class Reloader implements AutoCloseable {
    private static final long CERTIFICATE_POLL_SECONDS = 2;

    private final Configuration atStart;
    private final Site site;

    private final @Nullable ServerCertificate certificate;
    private final Function<Limits, CompletableFuture<?>> useLimits;
    private final Consumer<String> log;
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "certificate"));
    private String lastProblem = "";

    Reloader(
            Configuration atStart,
            Site site,
            @Nullable ServerCertificate certificate,
            Function<Limits, CompletableFuture<?>> useLimits,
            Consumer<String> log) {
        this.atStart = atStart;
        this.site = site;

        this.certificate = certificate;
        this.useLimits = useLimits;
        this.log = log;
        if (certificate != null) {
            var unused = poller.scheduleWithFixedDelay(
                    () -> renew(certificate), CERTIFICATE_POLL_SECONDS, CERTIFICATE_POLL_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** Reads the configuration again, and takes all of those settings or none. The log says which. */
    synchronized void reload() {
        try {
            if (!Files.isRegularFile(atStart.file())) {
                // A pipe would now read as empty, and so lift every limit.
                throw new ConfigurationException(atStart.file() + " is gone, or is not a plain file");
            }
            Configuration config = Configuration.read(atStart.file(), warning -> log.accept("warning: " + warning));
            Limits limits = LimitOptions.limits(config);
            requireSameKindOfServer(config);
            LimitOptions.warnOfUnknownResources(config, site, warning -> log.accept("warning: " + warning));
            ServerCertificate.Loaded pair = certificate == null ? null : ServerCertificate.load(config);
            useLimits.apply(limits).join();
            if (certificate != null && pair != null) {
                certificate.use(pair);
            }
            List<String> waiting = changesThatNeedARestart(config);
            log.accept("Reloaded " + atStart.file()
                    + (waiting.isEmpty() ? "" : "; a restart is needed for " + String.join(", ", waiting)));
        } catch (ExplainedException | CompletionException e) {
            Throwable problem = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
            log.accept("Nothing was reloaded, and the old settings stay: " + problem.getMessage());
        }
    }

    /** A file that was emptied, or is half written, has no mistake in it and would lift every limit. */
    private void requireSameKindOfServer(Configuration config) {
        if (config.get(Options.MODE) != atStart.get(Options.MODE)) {
            throw config.problem(Options.MODE, "mode is not what this server was started with");
        }
        if (!config.hasRealHosts()) {
            ServerSetup.site(config, warning -> {});
        }
    }

    private List<String> changesThatNeedARestart(Configuration config) {
        Map<String, String> before = atStart.resolved();
        Map<String, String> after = config.resolved();
        List<String> reloaded = certificate == null
                ? List.of()
                : List.of(ServerOptions.TLS_CERTIFICATE.fullName(), ServerOptions.TLS_KEY.fullName());
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(name -> !name.startsWith("limits") && !reloaded.contains(name))
                .filter(name -> !Objects.equals(before.get(name), after.get(name)))
                .toList();
    }

    /** A renewal writes two files, so a bad pair may be good at the next look. Each problem is logged once. */
    private synchronized void renew(ServerCertificate watched) {
        try {
            if (watched.renew()) {
                log.accept("The certificate has changed, and new connections get the new one");
            }
            lastProblem = "";
        } catch (RuntimeException e) {
            String problem = String.valueOf(e.getMessage());
            if (!problem.equals(lastProblem) && !poller.isShutdown()) {
                log.accept("The old certificate stays in use: " + problem);
            }
            lastProblem = problem;
        }
    }

    @Override
    public void close() {
        poller.shutdownNow();
    }
}
