package haizea.core.reason;

/** A code for programs, and a sentence for people. The sentence may change between releases. */
public record Reason(ReasonCode code, String text) {}
