//! The working tree as a branch: what its base has, and what a merge into that base would leave.

use std::rc::Rc;

use super::revision::Revision;
use super::scratch::Scratch;
use super::{FETCH_IT, commit, fields, git, line, output_of};
use crate::vocabulary::diagnostic::{Code, Diagnostic};
use crate::vocabulary::phrases::quoted;

pub struct Branch {
    /// The base's latest commit.
    pub tip: Revision,
    /// The merge of the working tree, with its uncommitted edits and new files, into `tip`.
    pub merged: Revision,
}

impl Branch {
    pub fn against(base: &str) -> Result<Self, Diagnostic> {
        let cannot =
            |why: String| Diagnostic::error(Code::InvalidInput, format!("can't merge into {}: {why}", quoted(base)));
        let tip = commit(base).map_err(|why| cannot(why).help(FETCH_IT))?;
        let scratch = Rc::new(Scratch::new().map_err(cannot)?);
        let ours = commit_working_tree(&scratch).map_err(cannot)?;
        if scratch.git(&["merge-base", &tip, &ours]).is_err() {
            let is_shallow = git(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|it| line(&it) == "true");
            return Err(if is_shallow {
                cannot("this clone is shallow, and lacks the commit at which the branch began".to_owned())
                    .help("run `git fetch --unshallow`. In CI, set `fetch-depth: 0` or `GIT_DEPTH: 0`")
            } else {
                cannot("it has no commit in common with this branch".to_owned())
            });
        }

        // It exits with 1 if files conflict, and names them after the tree.
        let merge = scratch.command(&["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", &tip, &ours]);
        let merge = output_of(merge, &[0, 1]).map_err(|why| cannot(why).help("--base needs git 2.38 or later"))?;
        let mut merge = fields(&merge);
        let tree = merge.next().ok_or_else(|| cannot("git gave no result".to_owned()))?;
        Ok(Self {
            tip: Revision::new(&scratch, &ours, &tip).map_err(cannot)?,
            merged: Revision::new(&scratch, &ours, &tree).map_err(cannot)?.with_conflicts(merge),
        })
    }
}

/// The commit that `git add --all` and `git commit` would make.
fn commit_working_tree(scratch: &Scratch) -> Result<String, String> {
    let head = commit("HEAD").map_err(|_| "this branch has no commit yet".to_owned())?;
    // What git can't add is read from the disk, like what it ignores.
    output_of(scratch.command(&["add", "--all", "--ignore-errors"]), &[0, 1])?;
    let tree = line(&scratch.git(&["write-tree"])?);
    let being_merged = commit("MERGE_HEAD").ok();
    let mut arguments = vec!["commit-tree", "--no-gpg-sign", "-m", "The working tree", "-p", &head];
    arguments.extend(being_merged.iter().flat_map(|parent| ["-p", parent]));
    arguments.push(&tree);
    Ok(line(&scratch.git(&arguments)?))
}
