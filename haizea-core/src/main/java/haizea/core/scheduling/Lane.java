package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The queued leases that ask for the same VMs, in order of arrival. It is a treap in which each node knows the
 * shortest window needed below it, so the first lease that suits a gap is found without passing the others.
 */
final class Lane {
    private static final class Node {
        final Lease lease;
        final long arrival;
        final long window;
        final int priority;
        long leastWindow;

        @Nullable
        Node left;

        @Nullable
        Node right;

        Node(Lease lease, long window, int priority) {
            this.lease = lease;
            this.arrival = lease.arrival();
            this.window = window;
            this.priority = priority;
            this.leastWindow = window;
        }
    }

    final Gang gang;
    private final SplittableRandom priorities = new SplittableRandom(1);
    private @Nullable Node root;

    Lane(Gang gang) {
        this.gang = gang;
    }

    boolean isEmpty() {
        return root == null;
    }

    long leastWindow() {
        return leastWindow(root);
    }

    void add(Lease lease, long window) {
        root = add(root, new Node(lease, window, priorities.nextInt()));
    }

    void remove(Lease lease) {
        root = remove(requireNonNull(root), lease.arrival());
    }

    /** The first lease that arrived after {@code arrival} and needs no more than {@code gapSeconds}. */
    @Nullable
    Lease firstAfter(long arrival, long gapSeconds) {
        return firstAfter(root, arrival, gapSeconds);
    }

    private static @Nullable Lease firstAfter(@Nullable Node node, long arrival, long gapSeconds) {
        if (node == null || node.leastWindow > gapSeconds) {
            return null;
        }
        if (node.arrival > arrival) {
            Lease earlier = firstAfter(node.left, arrival, gapSeconds);
            if (earlier != null) {
                return earlier;
            }
            if (node.window <= gapSeconds) {
                return node.lease;
            }
        }
        return firstAfter(node.right, arrival, gapSeconds);
    }

    private static Node add(@Nullable Node node, Node added) {
        if (node == null) {
            return added;
        }
        Node child;
        if (added.arrival < node.arrival) {
            child = add(node.left, added);
            node.left = child.priority > node.priority ? child.right : child;
            if (child.priority > node.priority) {
                child.right = summarised(node);
            }
        } else {
            child = add(node.right, added);
            node.right = child.priority > node.priority ? child.left : child;
            if (child.priority > node.priority) {
                child.left = summarised(node);
            }
        }
        return summarised(child.priority > node.priority ? child : node);
    }

    private static @Nullable Node remove(Node node, long arrival) {
        if (arrival == node.arrival) {
            return joined(node.left, node.right);
        }
        if (arrival < node.arrival) {
            node.left = remove(requireNonNull(node.left), arrival);
        } else {
            node.right = remove(requireNonNull(node.right), arrival);
        }
        return summarised(node);
    }

    private static @Nullable Node joined(@Nullable Node earlier, @Nullable Node later) {
        if (earlier == null || later == null) {
            return earlier == null ? later : earlier;
        }
        if (earlier.priority > later.priority) {
            earlier.right = joined(earlier.right, later);
            return summarised(earlier);
        }
        later.left = joined(earlier, later.left);
        return summarised(later);
    }

    private static Node summarised(Node node) {
        node.leastWindow = Math.min(node.window, Math.min(leastWindow(node.left), leastWindow(node.right)));
        return node;
    }

    private static long leastWindow(@Nullable Node node) {
        return node == null ? NEVER : node.leastWindow;
    }
}
