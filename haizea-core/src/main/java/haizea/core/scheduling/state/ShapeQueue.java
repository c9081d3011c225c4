package haizea.core.scheduling.state;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.scheduling.search.Gang;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The queued leases that ask for the same VMs, in the queue's order. It is a treap in which each node knows the
 * shortest window needed below it, so the first lease that suits a gap is found without passing the others.
 */
public final class ShapeQueue {
    private static final class Node {
        final Lease lease;
        final long rank;
        final long window;
        final int priority;
        long leastWindow;

        @Nullable
        Node left;

        @Nullable
        Node right;

        Node(Lease lease, long rank, long window, int priority) {
            this.lease = lease;
            this.rank = rank;
            this.window = window;
            this.priority = priority;
            this.leastWindow = window;
        }
    }

    public final Gang gang;

    /** How long after a decision their slots start: the time to migrate, for those that are suspended. */
    public final long leadSeconds;

    private final SplittableRandom priorities = new SplittableRandom(1);
    private @Nullable Node root;

    public ShapeQueue(Gang gang, long leadSeconds) {
        this.gang = gang;
        this.leadSeconds = leadSeconds;
    }

    boolean isEmpty() {
        return root == null;
    }

    public long leastWindow() {
        return leastWindow(root);
    }

    public void add(Lease lease, long rank, long window) {
        root = add(root, new Node(lease, rank, window, priorities.nextInt()));
    }

    public void remove(long rank) {
        root = remove(requireNonNull(root), rank);
    }

    /** The first lease after {@code rank} and needs no more than {@code gapSeconds}. */
    @Nullable
    public Lease firstAfter(long rank, long gapSeconds) {
        return firstAfter(root, rank, gapSeconds);
    }

    private static @Nullable Lease firstAfter(@Nullable Node node, long rank, long gapSeconds) {
        if (node == null || node.leastWindow > gapSeconds) {
            return null;
        }
        if (node.rank > rank) {
            Lease earlier = firstAfter(node.left, rank, gapSeconds);
            if (earlier != null) {
                return earlier;
            }
            if (node.window <= gapSeconds) {
                return node.lease;
            }
        }
        return firstAfter(node.right, rank, gapSeconds);
    }

    private static Node add(@Nullable Node node, Node added) {
        if (node == null) {
            return added;
        }
        Node child;
        if (added.rank < node.rank) {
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

    private static @Nullable Node remove(Node node, long rank) {
        if (rank == node.rank) {
            return joined(node.left, node.right);
        }
        if (rank < node.rank) {
            node.left = remove(requireNonNull(node.left), rank);
        } else {
            node.right = remove(requireNonNull(node.right), rank);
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
