//! The functions, queues and configurations of one side, by the values that name them.

use foldhash::HashMap;

use super::deployment::Scope;
use super::references::Existence;
use super::resource::Resource;
use super::sam::ALIAS_PROPERTY;
use super::schema::{ALIAS, CONFIGURATION, FUNCTION, QUEUE, VERSION};
use super::value::Value;

#[derive(Clone, Copy)]
pub struct Neighbour<'a> {
    pub scope: Scope<'a>,
    pub resource: &'a Resource,
}

impl Neighbour<'_> {
    pub fn property(self, name: &str) -> Value {
        self.scope.property(self.resource, name)
    }
}

#[derive(Default)]
pub struct Neighbours<'a> {
    /// By type, and by name or ARN. An alias or a version is here only if it runs the function as the template has it.
    named: HashMap<(&'static str, String), Vec<Neighbour<'a>>>,
}

impl<'a> Neighbours<'a> {
    pub fn add(&mut self, scope: Scope<'a>, resource: &'a Resource) {
        let (kind, name) = match &*resource.kind {
            _ if matches!(scope.existence(resource), Existence::Absent) => return,
            FUNCTION => {
                if resource.properties.get(ALIAS_PROPERTY).is_some() {
                    self.insert(ALIAS, &scope.published_name(resource), Neighbour { scope, resource });
                }
                (FUNCTION, scope.function_name(resource))
            }
            ALIAS if follows_function(scope, resource) => (ALIAS, scope.alias_name(resource)),
            VERSION if is_published_anew(resource) => (ALIAS, scope.version_name(resource)),
            QUEUE => (QUEUE, scope.queue_arn(resource)),
            CONFIGURATION => (CONFIGURATION, Value::symbol(scope.address(&resource.id))),
            _ => return,
        };
        self.insert(kind, &name, Neighbour { scope, resource });
    }

    fn insert(&mut self, kind: &'static str, name: &Value, neighbour: Neighbour<'a>) {
        self.named.entry((kind, name.written())).or_default().push(neighbour);
    }

    /// The only one of that name in the stack of `from`, or else in the stacks of its account and region.
    pub fn find(&self, kind: &'static str, name: &str, from: Scope) -> Option<Neighbour<'a>> {
        let all = self.named.get(&(kind, name.to_owned()))?;
        let only = |is_near: &dyn Fn(&Neighbour) -> bool| {
            let mut near = all.iter().filter(|it| is_near(it));
            near.next().filter(|_| near.next().is_none()).copied()
        };
        let stack = from.frame.stack;
        only(&|it| it.scope.frame.stack.name == stack.name)
            .or_else(|| only(&|it| it.scope.frame.stack.environment() == stack.environment()))
    }

    /// For `NAME` or `NAME:ALIAS`. True if what is invoked has the function's present timeout.
    pub fn function(&self, qualified: &str, from: Scope) -> Option<(Neighbour<'a>, bool)> {
        if let Some(function) = self.find(FUNCTION, qualified, from) {
            return Some((function, true));
        }
        // A symbol may have colons of its own.
        let mut names = qualified.rmatch_indices(':').map(|(colon, _)| &qualified[..colon]);
        let function = names.find_map(|name| self.find(FUNCTION, name, from))?;
        Some((function, self.find(ALIAS, qualified, from).is_some()))
    }
}

fn follows_function(scope: Scope, alias: &Resource) -> bool {
    let version = scope.property(alias, "FunctionVersion");
    let id = version.symbolic().and_then(|symbol| symbol.strip_suffix(".Version}")?.rsplit(['{', '/', '.']).next());
    version.known() == Some("$LATEST") || id.and_then(|id| scope.frame.resources.get(id)).is_some_and(is_published_anew)
}

/// A version never changes. So SAM, the CDK and Serverless Framework end its logical id in a hash of the function.
fn is_published_anew(version: &Resource) -> bool {
    const SHORTEST_HASH: usize = 10;
    let hash = version.id.rsplit_once("Version").map_or("", |(_, hash)| hash);
    &*version.kind == VERSION && hash.len() >= SHORTEST_HASH && hash.contains(|it: char| it.is_ascii_digit())
}
