package haizea.server.hosts;

import haizea.config.options.Configuration;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Site;
import haizea.enactment.Supervisor;
import haizea.enactment.model.SiteView;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.spi.Hypervisor;
import haizea.server.engine.Refusal;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Drives the supervisor on the real clock, with a thread for each thing that may block. */
public final class SupervisorThread implements AutoCloseable {
    private static final long TICK_MILLIS = 250;
    private static final long FIRST_CONTACT_SECONDS = 60;
    private static final long FIRST_STEP_SECONDS = 5;

    /** VNC takes no more. */
    private static final int PASSWORD_BYTES = 6;

    /** {@code changes} is false for a question, which gives the supervisor nothing new to do. */
    private record Task(Runnable work, boolean changes) {}

    private final Hypervisor hypervisor;
    private final Supervisor supervisor;
    private final BlockingQueue<Task> inbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<@Nullable Void> stopped = new CompletableFuture<>();
    private final ExecutorService workers = Executors.newCachedThreadPool(SupervisorThread::worker);
    private final Thread thread = new Thread(this::run, "supervisor");

    public SupervisorThread(Hypervisor hypervisor, ServerPort port, Configuration config, InstantSource clock) {
        this.hypervisor = hypervisor;
        long origin = System.nanoTime();
        SecureRandom random = new SecureRandom();
        supervisor = new Supervisor(
                hypervisor,
                port,
                Timeouts.of(config),
                new SupervisorClock(clock, () -> (System.nanoTime() - origin) / 1_000_000),
                new SupervisorExecutors(this::offload, this::post),
                SchedulingOptions.images(config),
                () -> {
                    byte[] secret = new byte[PASSWORD_BYTES];
                    random.nextBytes(secret);
                    return Base64.getUrlEncoder().encodeToString(secret);
                });
        port.passLooksTo(source -> post(() -> supervisor.lookAgain(source)));
    }

    /** A call into a frozen daemon must not keep the server from exiting. */
    private static Thread worker(Runnable work) {
        Thread thread = new Thread(work, "action");
        thread.setDaemon(true);
        return thread;
    }

    /** Returns once the hosts have been heard, with what kept any from answering. */
    public List<String> start() {
        thread.start();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(FIRST_CONTACT_SECONDS);
        while (true) {
            Optional<List<String>> problems =
                    ask(Supervisor::firstProblems, false).join();
            if (problems.isPresent() || System.nanoTime() > deadline) {
                return problems.orElse(List.of("no answer in " + FIRST_CONTACT_SECONDS + " s"));
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /** Whether any host has ever been seen to have room for a VM. */
    public boolean hasCapacity() {
        SiteView site = supervisor.site();
        return site != null && site.hosts().totalCpu() > 0;
    }

    public RealEnactor enactor(UnaryOperator<Site> withLimits) {
        return new RealEnactor(supervisor, this::post, withLimits);
    }

    /** Waits for the first step, after which a restored store takes new leases. */
    public void beginSteering() {
        post(supervisor::beginSteering);
        whenStored()
                .completeOnTimeout(false, FIRST_STEP_SECONDS, TimeUnit.SECONDS)
                .handle((stored, failure) -> true)
                .join();
    }

    /** Completes when the thread has ended: with the cause, if it could not go on. */
    public CompletableFuture<@Nullable Void> stopped() {
        return stopped;
    }

    /** Tells whether all that the supervisor has been told so far could be stored. */
    public CompletableFuture<Boolean> whenStored() {
        CompletableFuture<Boolean> stored = new CompletableFuture<>();
        post(() -> supervisor.afterStoring(stored::complete));
        return stored;
    }

    public Hypervisor hypervisor() {
        return hypervisor;
    }

    /** Runs on the supervisor's thread. */
    public <T> CompletableFuture<T> ask(Function<Supervisor, T> question, boolean changes) {
        CompletableFuture<T> answer = CompletableFuture.supplyAsync(
                () -> question.apply(supervisor), work -> inbox.add(new Task(work, changes)));
        if (stopped.isDone()) {
            answer.completeExceptionally(new Refusal(Refusal.Kind.STOPPING, "the server is stopping"));
        }
        return answer;
    }

    public void offload(Runnable work) {
        try {
            workers.execute(work);
        } catch (RejectedExecutionException e) {
            if (!workers.isShutdown()) {
                throw e;
            }
        }
    }

    private void post(Runnable work) {
        inbox.add(new Task(work, true));
    }

    private void run() {
        try {
            long stepAt = System.nanoTime();
            while (true) {
                boolean changed = false;
                for (Task task = inbox.poll(stepAt - System.nanoTime(), TimeUnit.NANOSECONDS);
                        task != null;
                        task = inbox.poll()) {
                    task.work.run();
                    changed |= task.changes;
                }
                if (changed || System.nanoTime() - stepAt >= 0) {
                    supervisor.step();
                    stepAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            stopped.complete(null);
        } catch (RuntimeException | Error e) {
            stopped.completeExceptionally(e);
        }
    }

    /** VMs stay as they are. An action that is cut off is finished after the next start. */
    @Override
    public void close() {
        thread.interrupt();
        if (thread.isAlive()) {
            stopped.handle((nothing, failure) -> true).join();
        }
        workers.shutdownNow();
        hypervisor.close();
    }
}
