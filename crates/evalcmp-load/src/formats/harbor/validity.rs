//! Decides whether the rewards of a trial measure the agent.

use super::schema::{ExceptionInfo, TrialResult};

/// The exception types after which Harbor discards a reward. Older releases record no policy.
const INVALIDATING_EXCEPTION_TYPES: &[&str] = &[
    "APIConnectionError",
    "APIError",
    "APIResponseValidationError",
    "AddTestsDirError",
    "AgentAuthenticationError",
    "AgentSetupTimeoutError",
    "AgentVersionTooOldError",
    "ApiConnectionClosedError",
    "ApiConnectionError",
    "ApiError",
    "ApiInternalServerError",
    "ApiOverloadedError",
    "ApiProviderResourceNotFoundError",
    "ApiRateLimitError",
    "ApiResponseStalledError",
    "ApiUsageLimitError",
    "AuthenticationError",
    "BadRequestError",
    "BudgetExceededError",
    "CancelledError",
    "DownloadVerifierDirError",
    "DspyImportError",
    "EnvironmentStartTimeoutError",
    "GKEExecStreamClosedError",
    "GKEPodNotFoundError",
    "HealthcheckError",
    "InternalServerError",
    "MemoryLimitExceededError",
    "MissingExtraError",
    "ModelNotFoundError",
    "NetworkConnectionError",
    "NotFoundError",
    "PermissionDeniedError",
    "RateLimitError",
    "RegradeError",
    "RewardFileEmptyError",
    "RewardFileNotFoundError",
    "RuntimeRequestError",
    "SSHAccessError",
    "SandboxBuildFailedError",
    "SandboxLikelyOutOfMemoryError",
    "ServiceOperationsUnsupportedError",
    "ServiceUnavailableError",
    "Timeout",
    "UnknownApiError",
    "UnprocessableEntityError",
    "UnsupportedModelParametersError",
    "UnsupportedParamsError",
    "VercelScopeError",
    "VerifierOutputParseError",
    "VerifierTimeoutError",
];

/// Whether the rewards of `trial` count. They do after a failure of the agent itself, such as a timeout.
pub(super) fn has_valid_reward(trial: &TrialResult) -> bool {
    trial
        .reward_valid
        .unwrap_or_else(|| !trial.iter_exceptions().any(invalidates_reward))
}

pub(super) fn invalidates_reward(exception: &ExceptionInfo) -> bool {
    match &exception.policy {
        Some(policy) => !policy.has_valid_reward,
        None => INVALIDATING_EXCEPTION_TYPES.contains(&exception.exception_type.as_str()),
    }
}
