package haizea.enactment.model;

import java.util.concurrent.Executor;

/**
 * Where the supervisor's work runs.
 *
 * @param workers for whatever may block
 * @param inbox the supervisor's own thread, to which the workers hand their results
 */
public record SupervisorExecutors(Executor workers, Executor inbox) {}
