package haizea.server.engine;

import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.text.InputException;
import haizea.server.access.Caller;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes a submission that is sent again give the leases that it gave before. It is stored with them, for a day.
 *
 * @param key the caller's choice, or empty if a repeat is a new submission
 * @param digest of the request, so that a key that is used for another is noticed
 */
public record Idempotency(String key, String digest) {
    public static final Idempotency NONE = new Idempotency("", "");

    /** By user and key. */
    public static final RecordType<String, Answer> ANSWERS = RecordType.byName("idempotency", Answer.class);

    private static final long KEPT_SECONDS = 86_400;
    private static final Pattern KEY = Pattern.compile("[!-~]{1,128}");

    /** As stored. */
    public record Answer(long time, String digest, int firstId, int count) {
        boolean isOver(long now) {
            return time + KEPT_SECONDS < now;
        }
    }

    public static Idempotency of(@Nullable String key, byte[] request) {
        if (key != null && !KEY.matcher(key).matches()) {
            throw new InputException("an Idempotency-Key has 1 to 128 visible ASCII characters");
        }
        return key == null
                ? NONE
                : new Idempotency(key, DigestUtils.sha256Hex(request).substring(0, 32));
    }

    /** The ids from the first time, or else those that the submission gives now, which follow each other. */
    public List<Integer> once(Transaction transaction, Caller caller, Supplier<List<Integer>> submission) {
        RecordKey<Answer> name = ANSWERS.key(caller.user() + " " + key);
        Answer earlier = key.isEmpty() ? null : transaction.get(name).orElse(null);
        if (earlier != null && !earlier.digest.equals(digest)) {
            throw new Refusal(Refusal.Kind.IDEMPOTENCY_KEY_REUSED, "that Idempotency-Key was used for another request");
        }
        if (earlier != null) {
            return IntStream.range(earlier.firstId, earlier.firstId + earlier.count)
                    .boxed()
                    .toList();
        }
        List<Integer> ids = submission.get();
        if (!key.isEmpty()) {
            transaction.records().put(name, new Answer(transaction.now(), digest, ids.get(0), ids.size()));
        }
        return ids;
    }
}
