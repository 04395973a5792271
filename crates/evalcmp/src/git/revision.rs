//! The objects of one commit. Every path here is relative to the root of the repository.

use std::fs::{self, File};
use std::path::Path;

use super::command::GitCommand;
use crate::error::GitError;

const ABBREVIATED_HASH_CHARS: usize = 12;
/// The limit that Linux sets on the symbolic links in one path.
const MAX_SYMLINK_COUNT: usize = 40;

#[derive(Debug)]
pub(super) struct Revision {
    /// The full commit hash. Only this, never the reference as it was given, is passed to further commands.
    pub(super) commit: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ObjectKind {
    File,
    Directory,
    SymbolicLink,
    Submodule,
}

pub(super) struct GitObject {
    pub(super) id: String,
    pub(super) kind: ObjectKind,
}

pub(super) struct TreeEntry {
    pub(super) name: String,
    pub(super) object: GitObject,
}

impl Revision {
    pub(super) fn resolve(reference: &str) -> Result<Self, GitError> {
        let expression = format!("{reference}^{{commit}}");
        let args = ["--verify", "--quiet", "--end-of-options", &expression];
        let output = GitCommand::new("rev-parse", &args).read_output();
        match output.as_deref().map(str::trim) {
            // `rev-parse` also accepts an exclusion such as `^main`, which it prints as `^HASH`.
            Ok(commit) if commit.bytes().all(|byte| byte.is_ascii_hexdigit()) => Ok(Self {
                commit: commit.to_owned(),
            }),
            _ => Err(GitError::UnknownRevision {
                reference: reference.to_owned(),
            }),
        }
    }

    pub(super) fn abbreviate_commit(&self) -> String {
        self.commit.chars().take(ABBREVIATED_HASH_CHARS).collect()
    }

    /// Returns `COMMIT:PATH`, which identifies a file of the revision in messages.
    pub(super) fn format_object_name(&self, path: &str) -> String {
        format!("{}:{path}", self.abbreviate_commit())
    }

    /// Returns the file or directory at `path`, following symbolic links within the commit.
    pub(super) fn find_object(&self, path: &str) -> Result<Option<GitObject>, GitError> {
        let mut resolver = PathResolver {
            revision: self,
            requested_path: path,
            ancestors: Vec::new(),
            object: GitObject {
                id: self.commit.clone(),
                kind: ObjectKind::Directory,
            },
            link_count: 0,
        };
        Ok(resolver.follow_path(path)?.then_some(resolver.object))
    }

    /// Writes the file `object` to `destination` as a checkout of `path` would, which includes Git LFS content.
    pub(super) fn write_file(
        &self,
        object: &GitObject,
        path: &str,
        destination: &Path,
    ) -> Result<(), GitError> {
        if let Some(directory) = destination.parent() {
            fs::create_dir_all(directory).map_err(GitError::wrap_io(directory))?;
        }
        let file = File::create(destination).map_err(GitError::wrap_io(destination))?;
        let path_arg = format!("--path={path}");
        let mut command = GitCommand::new("cat-file", &["--filters", &path_arg, &object.id]);
        // The revision's `.gitattributes` select the filters, not those of the change under review.
        command.process.env("GIT_ATTR_SOURCE", &self.commit);
        command.process.stdout(file);
        command.read_output().map(drop)
    }
}

/// The state of one path lookup. `git cat-file --follow-symlinks` cannot replace it: it fails on a target such as `./a`.
struct PathResolver<'a> {
    revision: &'a Revision,
    requested_path: &'a str,
    /// The directories from the root down to the parent of `object`.
    ancestors: Vec<GitObject>,
    /// The object that the lookup has reached.
    object: GitObject,
    link_count: usize,
}

impl PathResolver<'_> {
    /// Moves from `self.object` along `relative_path`, and returns whether that path exists.
    fn follow_path(&mut self, relative_path: &str) -> Result<bool, GitError> {
        for name in relative_path.split('/') {
            if self.object.kind != ObjectKind::Directory {
                return Ok(false);
            }
            if name.is_empty() || name == "." {
                continue;
            }
            if name == ".." {
                let Some(parent) = self.ancestors.pop() else {
                    return Ok(false);
                };
                self.object = parent;
                continue;
            }
            let entries = list_tree(&self.object.id)?;
            let Some(entry) = entries.into_iter().find(|entry| entry.name == name) else {
                return Ok(false);
            };
            match entry.object.kind {
                ObjectKind::File | ObjectKind::Directory => {
                    let parent = std::mem::replace(&mut self.object, entry.object);
                    self.ancestors.push(parent);
                }
                ObjectKind::SymbolicLink => self.follow_link(&entry.object)?,
                ObjectKind::Submodule => {
                    return Err(GitError::Submodule {
                        object_name: self.revision.format_object_name(self.requested_path),
                    });
                }
            }
        }
        Ok(true)
    }

    fn follow_link(&mut self, link: &GitObject) -> Result<(), GitError> {
        self.link_count += 1;
        let target = GitCommand::new("cat-file", &["blob", &link.id]).read_output()?;
        if self.link_count > MAX_SYMLINK_COUNT
            || target.starts_with('/')
            || !self.follow_path(&target)?
        {
            return Err(GitError::UnresolvedLink {
                object_name: self.revision.format_object_name(self.requested_path),
            });
        }
        Ok(())
    }
}

/// Lists the entries directly in the tree, or in the root tree of the commit, that has the hash `tree_id`.
pub(super) fn list_tree(tree_id: &str) -> Result<Vec<TreeEntry>, GitError> {
    let output = GitCommand::new("ls-tree", &["-z", "--full-tree", tree_id]).read_output()?;
    Ok(output.split('\0').filter_map(parse_tree_entry).collect())
}

/// Parses `MODE TYPE ID<tab>NAME`.
fn parse_tree_entry(line: &str) -> Option<TreeEntry> {
    let (metadata, name) = line.split_once('\t')?;
    let mut fields = metadata.split(' ');
    let kind = match fields.next()? {
        "040000" => ObjectKind::Directory,
        "120000" => ObjectKind::SymbolicLink,
        "160000" => ObjectKind::Submodule,
        _ => ObjectKind::File,
    };
    let id = fields.next_back()?.to_owned();
    Some(TreeEntry {
        name: name.to_owned(),
        object: GitObject { id, kind },
    })
}
