package haizea.core.policy;

public record Policies(AdmissionPolicy admission, PreemptionPolicy preemption, PricingPolicy pricing) {}
