package haizea.server.http;

import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Keeps the number of connections within a limit. At the limit, the one that has kept us waiting longest makes way,
 * so slow or idle clients cannot lock others out. Used only on the one network thread.
 */
final class Connections {
    private final int limit;
    private final Set<Channel> open = new HashSet<>();
    private final Set<Channel> awaited = new LinkedHashSet<>();

    Connections(int limit) {
        this.limit = limit;
    }

    /** False if every connection has a request in the engine. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done about a close that fails.
    boolean admit(Channel channel) {
        if (open.size() >= limit) {
            if (awaited.isEmpty()) {
                return false;
            }
            Channel slowest = awaited.iterator().next();
            closed(slowest);
            slowest.close();
        }
        open.add(channel);
        return true;
    }

    void waitingFor(Channel channel) {
        awaited.remove(channel);
        if (open.contains(channel)) {
            awaited.add(channel);
        }
    }

    void workingFor(Channel channel) {
        awaited.remove(channel);
    }

    void closed(Channel channel) {
        open.remove(channel);
        awaited.remove(channel);
    }
}
