//! The `[lints]` of a project or a level.

use super::spec::{LintsSpec, SeveritySpec};
use crate::error::Result;
use crate::lint::{Lint, Policy, Severity};
use crate::load::toml::Site;
use crate::words::{plain_key, quote, suggest};

/// `policy`, with what the table at `site` says over it.
pub fn policy(site: Site<'_>, mut policy: Policy) -> Result<Policy> {
    let Some(node) = site.node.get("lints") else { return Ok(policy) };
    let site = Site { node, ..site };
    for (code, severity) in site.read::<LintsSpec>()?.0 {
        let lint = Lint::ALL.iter().find(|lint| lint.as_str() == plain_key(&code)).ok_or_else(|| {
            let error = site.get(&code).key_error(format!("there is no lint called {}", quote(&code)));
            error.or_fix(suggest(&code, Lint::ALL.iter().map(|lint| lint.as_str())))
        })?;
        let severity = match severity {
            SeveritySpec::Allow => Severity::Allow,
            SeveritySpec::Warn => Severity::Warn,
            SeveritySpec::Deny => Severity::Deny,
        };
        policy.set(*lint, severity);
    }
    Ok(policy)
}
