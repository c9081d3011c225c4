package haizea.server.engine;

import haizea.core.scheduling.Scheduler;
import java.util.Map;

/**
 * What an order may change. All of it is stored as one record.
 *
 * @param unusedId for a new lease
 * @param notes to be stored, by key; an empty one is removed
 */
public record Transaction(Scheduler scheduler, int unusedId, Map<String, String> notes) {}
